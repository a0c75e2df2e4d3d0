package similar

import "github.com/approvald/approvald/internal/platform/wordlist"

// Programs are named here as programName gives them: in lower case, and without a version at the end.
const (
	privileged = "sudo sudoedit doas su pkexec runuser gosu su-exec setpriv sg newgrp chroot nsenter unshare run0"
	destroyers = `rm rmdir unlink shred srm rimraf del trash truncate dd mkfs mke2fs mkswap wipefs fdisk sfdisk gdisk parted
		blkdiscard diskutil cryptsetup lvremove zfs zpool kill pkill killall skill fuser shutdown reboot halt poweroff
		chown chgrp chattr setfacl mount umount swapoff userdel groupdel dropdb dropuser`
	launchers = `env xargs parallel eval exec command builtin source trap alias watch timeout time nohup nice ionice chrt
		taskset stdbuf setsid flock faketime strace ltrace valgrind perf gdb lldb busybox toybox script screen tmux at batch crontab
		ssh sshpass mosh su proxychains torsocks xvfb-run systemd-run firejail bwrap entr nodemon concurrently cross-env dotenv
		direnv hyperfine open xdg-open start uvx pipx pnpx nix nix-shell mise asdf pyenv nvm rustup wsl wine shx zx`
	// These take their program as an argument, or at a prompt.
	inliners = awks + ` sed ed ex vi vim nvim view emacs nano less more man expect tclsh wish osascript
		psql pgcli mysql mariadb sqlite duckdb mongo mongosh redis-cli clickhouse-client cqlsh sqlcmd sqlplus
		ipython irb pry ghci ghc erl iex scala groovy clojure clj sbcl guile racket r octave matlab gnuplot dc m jshell
		pwsh powershell cmd fish csh tcsh nu`
	// These read, write or send whatever they are pointed at. The ones that package access knows are bounded
	// to folders before this list is reached.
	unbounded = `cat tac head tail grep egrep fgrep rg ag find fd cp mv ln install tee touch mkdir chmod sort cut od xxd hexdump
		curl wget ls tree du stat file wc strings base diff cmp patch jq yq bat
		tar zip unzip gzip gunzip bzip xz 7z cpio rsync scp sftp ftp rclone nc ncat netcat
		socat telnet nmap http https mail mailx sendmail openssl gpg ssh-keygen ssh-add security pass op vault printenv set export
		passwd useradd usermod iptables nft ufw ip ifconfig route sysctl modprobe insmod service launchctl defaults
		aws gcloud gsutil az stripe ansible ansible-playbook approvald claude codex gemini opencode`

	awks         = "awk gawk mawk nawk"
	pythons      = "python pythonw pypy py"
	interpreters = pythons + " node nodejs tsx ts-node esno babel-node vite-node deno ruby perl raku php lua luajit rscript julia elixir java sh bash dash zsh ksh"
	// interpreterOptions may stand between an interpreter and its script.
	interpreterOptions = `python:-u python:-B python:-O python:-I bash:-e bash:-u bash:-x bash:-eu sh:-e sh:-u sh:-x sh:-eu
		perl:-w ruby:-w java:-jar deno:run`
	runnerSubcommands = "uv:run poetry:run pipenv:run pdm:run bundle:exec pnpm:exec yarn:exec"
	// standardModules come with Python, and run code or reach files and hosts that their arguments name.
	standardModules = `code pdb bdb timeit runpy trace profile cProfile asyncio doctest pydoc idlelib pickle pickletools pty
		base64 quopri uu json tokenize fileinput gzip tarfile zipfile zipapp sqlite3 dbm http urllib ftplib smtplib smtpd imaplib
		poplib telnetlib xmlrpc webbrowser coverage debugpy IPython ipdb`
	// dispatchers are scripts whose first argument is a subcommand.
	dispatchers = "manage.py setup.py artisan rails console"
	// prompts are the subcommands that start an interpreter, or take its code.
	prompts = "console c dbconsole db:console dbshell tinker runner r"

	builders       = "make gmake just task rake ninja mvn mvnw gradle gradlew"
	builderOptions = `-j --jobs -k --keep-going -s --silent -q --quiet -v --verbose -n --dry-run -B --offline --info
		--stacktrace --no-daemon -DskipTests`

	plainVerbs     = "build test check lint format fmt compile list status show get search describe validate generate"
	payingWords    = "pay payment payout transfer refund charge withdraw wire buy sell trade send"
	resettingWords = "clean distclean mrproper clobber cleanup reset flush clear rollback down downgrade undefine restore fresh unpublish"
)

// forbidden says why a program is never part of a pattern, whatever its arguments.
func forbidden(program string) error {
	switch {
	case wordlist.Has(privileged, program):
		return errPrivileged
	case wordlist.Has(destroyers, program):
		return errDestructive
	case wordlist.Has(launchers, program), program == "":
		return errLauncher
	case wordlist.Has(inliners, program):
		return errInline
	case wordlist.Has(unbounded, program):
		return errUnbounded
	}
	return nil
}
