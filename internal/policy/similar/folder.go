package similar

import (
	"path"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/wordlist"
	"github.com/approvald/approvald/internal/policy/inspect"
)

const (
	// systemFolders belong to the system, with all that is below them except projectFolders.
	systemFolders = `/bin /boot /dev /etc /lib /lib32 /lib64 /libx32 /proc /run /sbin /snap /sys /usr
		/var/backups /var/cache /var/db /var/lib /var/mail /var/root /var/run /var/spool
		/applications /library /system /opt/homebrew /nix`
	projectFolders = "/usr/src"
	// sharedFolders hold the files of many users or programs. Only the folders below them can be granted.
	sharedFolders = "/ /home /users /root /var /var/log /opt /mnt /media /volumes"
	// A home folder's programs and settings are in these, as well as in its hidden folders.
	personalFolders = "bin library appdata"

	keyExtensions = ".pem .key .p8 .p12 .pfx .ppk .jks .keystore .kdbx .gpg .env .tfstate .tfvars"
	keyStems      = `id_rsa id_dsa id_ecdsa id_ed25519 authorized_keys credential credentials secret secrets
		token password passwords passwd shadow kubeconfig private_key service-account service_account`
)

const (
	errClimbs refusal = `the path has ".." in it`
	errHidden refusal = "the path names a hidden file or folder, or a key"
	errSystem refusal = "the path is in the root, a home folder or a system folder"
)

// folderOf returns the folder that a file is directly in, if a grant may cover the files there.
func folderOf(file string) (string, error) {
	clean, err := ordinaryFile(file)
	return path.Dir(clean), err
}

func ordinaryTree(folder string) (string, error) {
	clean, err := ordinaryPath(folder)
	if err == nil && isShared(clean) {
		return "", errSystem
	}
	return clean, err
}

func ordinaryFile(file string) (string, error) {
	clean, err := ordinaryPath(file)
	if err != nil {
		return "", err
	}
	if strings.HasSuffix(file, "/") || path.Base(file) == "." || strings.ContainsAny(file, "*?{") {
		return "", refusal("the path does not name one file")
	}
	if isShared(path.Dir(clean)) {
		return "", errSystem
	}
	return clean, nil
}

// ordinaryPath cleans a path, and refuses one that no grant should reach unseen.
func ordinaryPath(text string) (string, error) {
	parsed, err := inspect.ParsePath(text)
	if err != nil {
		return "", err
	}
	// After a link, ".." does not lead where the text suggests.
	if slices.Contains(strings.Split(text, "/"), "..") {
		return "", errClimbs
	}
	clean := parsed.String()
	if clean != "." && slices.ContainsFunc(strings.Split(clean, "/"), isHiddenOrKey) {
		return "", errHidden
	}
	if isSystem(clean) {
		return "", errSystem
	}
	return clean, nil
}

func isHiddenOrKey(base string) bool {
	base = strings.ToLower(base)
	stem, _, _ := strings.Cut(base, ".")
	return strings.HasPrefix(base, ".") || wordlist.Has(keyExtensions, path.Ext(base)) || wordlist.Has(keyStems, stem)
}

// isSystem reports whether a clean path is among the files of the system, or a user's programs and settings.
func isSystem(clean string) bool {
	names := namesFromRoot(clean)
	if home := homeDepth(names); home > 0 {
		return len(names) > home && wordlist.Has(personalFolders, names[home])
	}
	system := false
	for depth := 1; depth <= min(len(names), 2); depth++ {
		folder := "/" + path.Join(names[:depth]...)
		system = (system || wordlist.Has(systemFolders, folder)) && !wordlist.Has(projectFolders, folder)
	}
	return system
}

// isShared reports whether a clean path is the root, a home folder or the like.
func isShared(clean string) bool {
	names := namesFromRoot(clean)
	return path.IsAbs(clean) && (wordlist.Has(sharedFolders, "/"+path.Join(names...)) || len(names) == homeDepth(names))
}

// namesFromRoot splits an absolute path, and returns nothing for a relative one. macOS ignores case, and
// keeps /etc and /var in /private.
func namesFromRoot(clean string) []string {
	if !path.IsAbs(clean) {
		return nil
	}
	names := strings.FieldsFunc(strings.ToLower(clean), func(r rune) bool { return r == '/' })
	if len(names) > 0 && names[0] == "private" {
		return names[1:]
	}
	return names
}

// homeDepth returns how many of the names make up a home folder, or 0 if they are not in one.
func homeDepth(names []string) int {
	switch {
	case len(names) > 0 && names[0] == "root":
		return 1
	case len(names) > 1 && (names[0] == "home" || names[0] == "users"):
		return 2
	}
	return 0
}
