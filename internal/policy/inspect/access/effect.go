package access

import "slices"

// Effect is what one step of a script does to files.
type Effect struct {
	// Known says that the step does nothing but use Files, its standard streams and facts such as the
	// time. It is false for a program or an option that this package does not know, and so for
	// whatever starts another program, reads the environment or uses the network.
	Known bool
	// Files is empty unless Known.
	Files []File
}

// File is a file or folder that a step uses.
type File struct {
	// Name is as the command spells it, so it may be relative and may hold "..".
	Name string
	// Glob says that the shell expands the wildcards in Name.
	Glob bool
	Use  Use
	// Recursive says that, if this is a folder, the contents of the files below it are read too.
	// Listing their names, as find does, does not count.
	Recursive bool
}

// Use is what a step does with a file.
type Use int

const (
	// Read is reading a file, listing a folder, or asking about either.
	Read Use = iota
	// Enter is making a folder the working folder of later steps.
	Enter
	// Write is creating a file or folder, or changing a file's contents.
	Write
	// Alter is removing or renaming a file or folder, or changing its permissions.
	Alter
)

// ReadsOnly reports whether the step is known to change nothing, wherever it reads.
func (e Effect) ReadsOnly() bool {
	return e.Known && !slices.ContainsFunc(e.Files, File.changes)
}

func (f File) changes() bool { return f.Use == Write || f.Use == Alter }

func unknown() Effect { return Effect{} }

func known(files ...File) Effect { return Effect{Known: true, Files: files} }

// knownIf is the effect of a call that uses no file, provided that it passed a check.
func knownIf(harmless bool) Effect { return Effect{Known: harmless} }

// and may reuse the memory of e.
func (e Effect) and(other Effect) Effect {
	if !e.Known || !other.Known {
		return unknown()
	}
	return known(append(e.Files, other.Files...)...)
}

func (e Effect) recursive() Effect {
	for i := range e.Files {
		e.Files[i].Recursive = true
	}
	return e
}

func uses(use Use, names ...argument) Effect {
	effect := known()
	for _, name := range names {
		effect.Files = append(effect.Files, File{Name: name.text, Glob: name.glob, Use: use})
	}
	return effect
}

// reads passes over "-", which stands for standard input.
func reads(names ...argument) Effect {
	effect := uses(Read, names...)
	effect.Files = slices.DeleteFunc(effect.Files, func(f File) bool { return f.Name == "-" })
	return effect
}

// lists is for programs that look at the working folder unless they are given another.
func lists(names ...argument) Effect {
	if len(names) == 0 {
		return uses(Read, argument{text: "."})
	}
	return uses(Read, names...)
}

func readsOperands(c call) Effect { return reads(c.operands...) }

func listsOperands(c call) Effect { return lists(c.operands...) }

func noOperands(c call) Effect { return knownIf(len(c.operands) == 0) }

// textOperands is for programs whose operands are not files.
func textOperands(c call) Effect { return knownIf(!hasGlob(c.operands)) }

func hasGlob(args []argument) bool {
	return slices.ContainsFunc(args, func(a argument) bool { return a.glob })
}
