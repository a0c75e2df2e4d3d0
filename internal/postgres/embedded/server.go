package embedded

import (
	"context"
	"fmt"
	"strings"
)

func (c cluster) startServer(ctx context.Context, socketDir string) (*child, error) {
	data, err := c.reach(ctx, c.name)
	if err != nil {
		return nil, err
	}
	defer release(data.handle)
	if socketDir == c.path() {
		socketDir = data.path
	}
	var args []string
	for _, setting := range fixedSettings(socketDir) {
		args = append(args, "-c", setting)
	}
	return startChild(c.command("postgres", data, args...), c.dir.log)
}

// fixedSettings go on the command line, where no configuration file overrides them.
func fixedSettings(socketDir string) []string {
	return []string{
		"listen_addresses=",
		"port=" + port,
		`unix_socket_directories="` + strings.ReplaceAll(socketDir, `"`, `""`) + `"`,
		"unix_socket_permissions=0700",

		"fsync=on",
		"synchronous_commit=on",
		"full_page_writes=on",

		"logging_collector=off",
		"log_destination=stderr",
		"log_line_prefix=",
		"log_checkpoints=off",

		// Arguments are secret. In the server's log "log" ranks above "error",
		// whose messages quote bad values; the client still gets every error.
		// "terse" drops failing rows and the query of a crashed backend.
		"log_min_messages=log",
		"log_error_verbosity=terse",
		"log_min_error_statement=panic",
		"log_statement=none",
		"log_min_duration_statement=-1",
		"log_min_duration_sample=-1",
		"log_transaction_sample_rate=0",
		"log_parameter_max_length=0",
		"log_parameter_max_length_on_error=0",
	}
}

// waitUntilReady has no time limit of its own: recovery takes as long as it takes.
func (c cluster) waitUntilReady(ctx context.Context, server *child, socketDir string) error {
	defer c.dir.logIfSlow("PostgreSQL to start")()
	err := poll(ctx, func() (bool, error) {
		if isClosed(server.exited) {
			return false, server.wait()
		}
		file := readPIDFile(c.path())
		return file.pid == server.pid() && file.ready, nil
	})
	if err == nil {
		err = ping(ctx, socketDir)
	}
	if err != nil {
		return fmt.Errorf("start PostgreSQL in %s: %w", c.path(), err)
	}
	server.output.setQuiet(false)
	return nil
}
