package approvals

import (
	"testing"

	"github.com/approvald/approvald/test/kit/servertest"
)

const (
	statusExamples = `examples:
- {tool: bash, args: {command: git status, id: 18446744073709551617}, effect: allow}
- {tool: bash, args: {command: git status && rm -rf x}, effect: review}
`
	parsingRule = "rules: [{name: status, when: 'shell(args.command).only([\"git status\"])', effect: allow}]\n"
	prefixRule  = "rules: [{name: status, when: args.command.startsWith(\"git status\"), effect: allow}]\n"
)

func TestAPolicyWhoseExampleFailsIsNotApplied(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	applied := putPolicy(ws, parsingRule+statusExamples).Want(200)
	applied.WantJSON("document/examples/0/args/id", "18446744073709551617")

	for _, refusal := range []*response{putPolicy(ws, prefixRule+statusExamples), ws.Admin.Post(policyPath+"/test", prefixRule+statusExamples)} {
		refusal.Want(422).WantMention("detail", `line 4: the example expects review, but gets allow from "status" on line 1`)
	}
	ws.Admin.Get(policyPath).WantJSON("version", "1")

	document := string(applied.At("document"))
	putPolicy(ws, document).Want(200).WantJSON("document", document)
}

func TestApplyWarnsOfAPrefixTest(t *testing.T) {
	putPolicy(servertest.SharedWorkspace(t), prefixRule).Want(200).WantMention("warnings/0", "line 1: ", "use shell(args.command).only")
}

func TestAStoredPolicyOpensThoughItWouldBeRefusedNow(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	const document = "rules: [{name: 'grant:old', effect: deny}]\nexamples: [{tool: t, effect: allow}]"
	putPolicy(ws, document).Want(422)

	putPolicy(ws, "rules: []").Want(200)
	ws.Exec(`INSERT INTO policies (workspace_id, version, source, applied_by) SELECT workspace_id, 2, $2, applied_by FROM policies WHERE workspace_id = $1`,
		ws.Operator().Workspace.ID, document)
	ws.Admin.Get(policyPath).Want(200).WantJSON("version", "2", "document/rules/0/name", `"grant:old"`)
}
