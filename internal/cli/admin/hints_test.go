package admin

import (
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestAHintNamesTheWorkspaceAndTheDatabaseOfItsCommand(t *testing.T) {
	const workspace = "eu $(west)"
	server := servertest.Start(t)
	isolate(t)
	askRefund(server.AsPrincipal(workspace, auth.Principal{Role: auth.Agent, Name: "billing"}), "t1")
	database := "--database-url=" + server.DatabaseURL
	refuse(t, "`approvald keys create --workspace 'eu $(west)'`", "sign-in-link", "--name=nobody", "--workspace", workspace, database)
	succeed(t, "recovery", "freeze", database)
	refuse(t, "`approvald recovery close --workspace 'eu $(west)' --database-url YOUR_URL`", "recovery", "thaw", "--workspace", workspace, database)
}
