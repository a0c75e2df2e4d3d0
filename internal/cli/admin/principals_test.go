package admin

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/transport/rest/oapi"
	"github.com/approvald/approvald/test/kit/pgtest"
)

func TestCommandsChangeGroupsAndDisable(t *testing.T) {
	url := pgtest.URL(t)
	isolate(t)
	t.Setenv("APPROVALD_DATABASE_URL", url)
	create, update := "keys create --role=reviewer --name=dana ", "principals update dana "
	for _, step := range []struct{ command, groups string }{
		{create + "--group=Ops --group=finance", "finance ops"},
		{create + "--group=legal", "finance legal ops"},
		{update + "--add-group=Audit --remove-group=OPS", "audit finance legal"},
		{update + "--email=dana@example.com", "audit finance legal"},
		{update + "--set-group=b --set-group=a", "a b"},
		{update + "--clear-groups", ""},
	} {
		succeed(t, strings.Fields(step.command)...)
		var list oapi.PrincipalList
		if err := json.Unmarshal([]byte(succeed(t, "principals", "list", "--json")), &list); err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(list.Items[0].Groups, " "); got != step.groups {
			t.Errorf("after %s: got %q, want %q", step.command, got, step.groups)
		}
	}

	mentions(t, succeed(t, strings.Fields(update+"--slack-user=U0123ABCD")...), "SLACK", "U0123ABCD")
	refuse(t, "must be a Slack member id", strings.Fields(update+"--slack-user=@dana")...)
	if listed := succeed(t, strings.Fields(update+"--slack-user=")...); strings.Contains(listed, "U0123ABCD") {
		t.Errorf("still linked: %s", listed)
	}

	mentions(t, succeed(t, strings.Fields(update+"--disable --add-group=ops")...), "disabled", "ops")
	refuse(t, "is disabled", strings.Fields(create)...)
	refuse(t, "disable enable", strings.Fields(update+"--disable --enable")...)
	mentions(t, succeed(t, strings.Fields(update+"--enable")...), "enabled")
	refuse(t, "a group's name must not be empty", strings.Fields(update+"--set-group=")...)
	refuse(t, "--name must not begin", "keys", "create", "--role=agent", "--name=Rule:x")
	tooMany := strings.Fields(create)
	for i := range auth.MaxGroups {
		tooMany = append(tooMany, fmt.Sprintf("--group=g%d", i))
	}
	refuse(t, "in 65 groups", tooMany...)
}
