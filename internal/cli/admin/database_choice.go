package admin

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/approvald/approvald/internal/platform/secrets"
	"github.com/approvald/approvald/internal/postgres/embedded"
)

const (
	databaseURLVariable = "APPROVALD_DATABASE_URL"
	// Many programs read this one, so it may have been set for another.
	genericURLVariable = "DATABASE_URL"
)

// choose settles which database is meant. It leaves url empty for the embedded one, and otherwise
// names that URL's setting in source. A flag beats any variable.
func (s *databaseSettings) choose() error {
	if s.source != "" {
		return nil
	}
	variable := urlVariableInForce()
	switch {
	case s.flags.Changed("database-url") && s.url != "":
		s.source = "--database-url"
	case givenAsFlag(s.flags, "data-dir"):
		if variable != "" && holdsOnlyAKey(s.dataDir) {
			// That directory has served a database on a server, and a new one in it would look like the loss of everything.
			return fmt.Errorf("--data-dir asks for the embedded database, but %s holds only a secrets key, and %s is set; "+
				"for that server, give the directory as APPROVALD_DATA_DIR or pass --database-url too; for the embedded database, unset %[2]s",
				s.dataDir, variable)
		}
	case s.flags.Changed("database-url") && variable != "":
		return fmt.Errorf("--database-url is empty, and %s is set; give the flag a URL, or leave it out", variable)
	default:
		s.source = variable
		s.url = strings.TrimSpace(os.Getenv(variable))
	}
	if s.url == "" && s.directURL != "" {
		return errors.New("APPROVALD_DATABASE_DIRECT_URL goes with APPROVALD_DATABASE_URL; set both or neither")
	}
	return nil
}

func urlVariableInForce() string {
	for _, variable := range []string{databaseURLVariable, genericURLVariable} {
		if strings.TrimSpace(os.Getenv(variable)) != "" {
			return variable
		}
	}
	return ""
}

func holdsOnlyAKey(dataDir string) bool {
	_, err := os.Stat(filepath.Join(dataDir, secrets.FileName))
	return err == nil && !embedded.Exists(dataDir)
}

// checkSecondDatabase is for a server on which approvald is not set up. A variable that may be
// another program's must not turn somebody away from the embedded database that holds their data.
func (s *databaseSettings) checkSecondDatabase() error {
	dataDir, err := orDefaultDataDir(s.dataDir)
	if s.source != genericURLVariable || err != nil || !embedded.Exists(dataDir) {
		return nil
	}
	return fmt.Errorf("approvald is not set up there, and it has an embedded database in %s; "+
		"for that one, unset %s or pass --data-dir; to start another on the server, give its URL as %s", dataDir, genericURLVariable, databaseURLVariable)
}

// urlSettings names the settings that chose the database. Their values may hold a password.
func (s *databaseSettings) urlSettings() string {
	switch {
	case s.directURL == "":
		return s.source
	case s.flags.Changed("database-direct-url"):
		return s.source + " or --database-direct-url"
	}
	return s.source + " or APPROVALD_DATABASE_DIRECT_URL"
}
