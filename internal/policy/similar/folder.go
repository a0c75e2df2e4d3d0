package similar

import (
	"errors"
	"path"
	"strings"
)

// folderOf returns the folder that a file is directly in, if a grant may cover that folder.
func folderOf(file string) (string, error) {
	if file == "" || strings.Contains("/"+file, "/.") || strings.ContainsAny(file, "~\\$*?\x00") {
		return "", errors.New("the path is hidden or unclear")
	}
	folder := path.Dir(file)
	if folder == "/" || strings.HasPrefix(folder, "/etc") {
		return "", errors.New("the file is in a system folder")
	}
	return folder, nil
}
