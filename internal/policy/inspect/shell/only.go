package shell

// Only reports whether everything that would run starts with one of the prefixes, and nothing else
// happens. Words are compared exactly: ./ls is not ls. A launcher and what it launches must both be
// listed, apart ("timeout", "ls") or together ("sudo ls"), but a transparent shell need not be.
// Its error is an [inspect.Unclear].
func (s *Script) Only(prefixes Prefixes) (bool, error) {
	if s.Doubt != nil {
		return false, s.Doubt
	}
	if s.Effects != 0 {
		return false, nil
	}
	all := yes
	commands := 0
	spelled := map[*Step]int{} // how many of a launcher's words a prefix gave
	for _, step := range s.Steps {
		for _, redirect := range step.Redirects {
			if !redirect.Harmless() && redirect.Kind != Read {
				return false, nil
			}
		}
		if step.Transparent {
			continue
		}
		commands++
		listed, length := prefixes.start(step.Words)
		if step.offset > 0 && spelled[step.Via] > step.offset {
			listed = yes
			length = max(length, spelled[step.Via]-step.offset)
		}
		if step.Launches {
			spelled[step] = length
		}
		all = min(all, listed)
	}
	if all == maybe {
		return false, errComputedWord
	}
	return all == yes && commands > 0, nil
}

// start says whether words begin with one of the prefixes, and how long the longest such prefix is.
func (p Prefixes) start(words []Word) (listed answer, length int) {
	for _, prefix := range p.list {
		match := startsWith(words, prefix.words)
		if match == yes {
			length = max(length, len(prefix.words))
		}
		listed = max(listed, match)
	}
	return listed, length
}

func startsWith(words []Word, prefix []string) answer {
	for i, want := range prefix {
		switch {
		case i == len(words) || !words[i].mayBe(want):
			return no
		case words[i].Kind != Literal:
			return maybe
		}
	}
	return yes
}
