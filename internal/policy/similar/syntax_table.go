package similar

import (
	"slices"
	"strings"
)

// syntaxOf returns what is known of a program, by the name that programName gives it.
func syntaxOf(program string) (syntax, bool) {
	if s, known := toolSyntax(program); known {
		return s, true
	}
	if s, known := packageManagerSyntax(program); known {
		return s, true
	}
	return operationsSyntax(program)
}

// toolSyntax knows the programs that build, test and check a project.
func toolSyntax(program string) (syntax, bool) {
	switch program {
	case "go":
		return syntax{
			subcommands: "build test vet fmt list doc version mod:tidy mod:verify",
			named:       "run",
			refused:     "-C -exec -toolexec -vettool -overlay -modfile -ldflags -gcflags -asmflags -gccgoflags -compiler",
			oneDash:     true,
			narrow:      narrowGo,
		}, true
	case "cargo":
		return syntax{
			subcommands: "build test check clippy fmt run bench doc tree nextest:run",
			installs:    "add",
			refused:     "--config --manifest-path -C -Z",
		}, true
	case "dotnet":
		return syntax{subcommands: "build test format", narrow: narrowDotnet}, true
	case "swift", "zig", "mix", "flutter", "dart", "bazel":
		return syntax{subcommands: "build test format compile analyze", refused: "--run_under --package-path --build-file -p"}, true
	case "gcc", "g++", "cc", "c++", "clang", "clang++", "gfortran":
		return syntax{refused: "-B -wrapper -specs -Xclang -Xlinker -fuse-ld -ld-path -config", oneDash: true}, true
	case "rustc":
		return syntax{refused: "-C -Z --codegen"}, true
	case "javac":
		return syntax{refused: "-J -processor -processorpath -processor-path", oneDash: true}, true
	case "pytest", "py.test":
		return syntax{refused: "--basetemp --rootdir --override-ini --config-file --pdbcls --pastebin --pyargs --tx -c -o -p"}, true
	case "venv", "virtualenv":
		return syntax{refused: "--clear --python -p"}, true
	case "jest", "vitest", "mocha", "eslint", "prettier", "tsc", "rspec", "phpunit", "rubocop":
		return syntax{refused: "--config --rootDir --root --globalSetup --setupFiles --bootstrap -c -r"}, true
	case "pylint":
		return syntax{refused: "--init-hook --load-plugins --evaluation"}, true
	case "unittest", "py_compile", "mypy", "pyright", "ruff", "black", "isort", "flake", "gofmt", "golangci-lint", "shellcheck":
		return syntax{}, true
	}
	return syntax{}, false
}

func packageManagerSyntax(program string) (syntax, bool) {
	switch program {
	case "npm", "pnpm", "yarn", "bun":
		return syntax{
			subcommands: "test t start build lint dev typecheck check format ls list outdated view why",
			named:       "run run-script",
			installs:    "install i ci add",
			refused: `--prefix --cwd --dir --global --location --registry --userconfig --globalconfig --script-shell --node-options
				--preload --call -C`,
			narrow: narrowNpm,
		}, true
	case "pip":
		return syntax{subcommands: "list show freeze check", installs: "install", refused: "--python --log --index-url -i"}, true
	case "uv", "poetry", "pipenv", "pdm":
		return syntax{subcommands: "pip:list pip:show show tree", installs: "add sync lock install pip:install", refused: "--python -p"}, true
	case "conda", "mamba", "micromamba":
		return syntax{subcommands: "list search info env:list", installs: "install create env:create"}, true
	case "apt", "apt-get", "apt-cache", "apk", "dnf", "yum", "brew":
		return syntax{
			subcommands: "search show list info policy",
			installs:    "install add update",
			refused:     "--option --config-file --config --setopt -o -c",
		}, true
	case "gem", "bundle", "composer":
		return syntax{subcommands: "list show", installs: "install"}, true
	}
	return syntax{}, false
}

// operationsSyntax knows the programs that act on other systems. Little more than looking is widened.
func operationsSyntax(program string) (syntax, bool) {
	switch program {
	case "docker", "podman":
		return syntax{
			subcommands: "ps images logs version build compose:ps compose:logs compose:build",
			refused:     "--secret --ssh --allow --push --output --build-context -o",
		}, true
	case "docker-compose":
		return syntax{subcommands: "ps logs build", refused: "--ssh --push"}, true
	case "kubectl", "oc":
		return syntax{
			subcommands: "logs top rollout:status",
			named:       "get describe",
			refused:     "--raw --server --context --cluster --kubeconfig --as --as-group --user --token --filename --kustomize get:-f describe:-f -k -s",
			narrow:      narrowKubectl,
		}, true
	case "helm":
		return syntax{subcommands: "list status lint history", refused: "--kube-context --kube-apiserver --kubeconfig"}, true
	case "terraform", "tofu":
		return syntax{subcommands: "plan validate fmt version"}, true
	case "systemctl":
		return syntax{subcommands: "status is-active is-enabled list-units", refused: "--host --machine -H -M"}, true
	case "gh":
		return syntax{subcommands: `pr:list pr:view pr:diff pr:checks pr:status issue:list issue:view run:list run:view run:watch
			repo:view release:list release:view`}, true
	}
	return syntax{}, false
}

// narrowGo refuses "go run main.go other.go", which is another program.
func narrowGo(subcommand string, words []string) ([]string, error) {
	if subcommand == "run" && len(words) > 0 && strings.HasSuffix(words[0], ".go") {
		return nil, errOption
	}
	return words, nil
}

// narrowDotnet refuses MSBuild's properties, which have many spellings and can hold a command, and its loggers.
func narrowDotnet(_ string, words []string) ([]string, error) {
	for _, word := range words {
		if strings.IndexAny(word, "-/") == 0 && strings.ContainsAny(word, ":=") || word == "-p" || word == "--property" {
			return nil, errOption
		}
	}
	return words, nil
}

// narrowNpm adds each long option in its usual spelling, since npm takes it with any number of dashes.
// pnpm takes any setting as --config.NAME.
func narrowNpm(_ string, words []string) ([]string, error) {
	all := slices.Clone(words)
	for _, word := range words {
		if word == "--" {
			break
		}
		switch option := strings.TrimLeft(word, "-"); {
		case option == word:
		case strings.HasPrefix(option, "config."):
			return nil, errOption
		case len(option) > 1:
			all = append(all, "--"+option)
		}
	}
	return all, nil
}

// narrowKubectl refuses "kubectl get pod/a secret/b", which names another kind of object.
func narrowKubectl(subcommand string, words []string) ([]string, error) {
	namesKind := func(word string) bool { return strings.Contains(word, "/") && !strings.Contains(word, "=") }
	if (subcommand == "get" || subcommand == "describe") && slices.ContainsFunc(words, namesKind) {
		return nil, errOption
	}
	return words, nil
}
