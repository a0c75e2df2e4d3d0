package approval

import "github.com/approvald/approvald/internal/platform/problem"

const (
	// Below largeContent, even a mask for every other byte stays within maxMaskedBytes.
	largeContent   = 512 << 10
	maxMaskedBytes = 5 << 20
)

// CheckMaskedSize refuses a request that masks would make much larger than a body may be. A mask can
// be six times the size of what it hides, and to cut the request short would hide what needs review.
func (a *Approval) CheckMaskedSize() error {
	size := a.ContentBytes()
	if size <= largeContent {
		return nil
	}
	// Its actions' copies of a schema may have taken it that far already.
	if masked := a.masked().ContentBytes(); masked > max(maxMaskedBytes, size+largeContent) {
		return problem.New(problem.BodyTooLarge, "with the policy's masks this would have %d bytes, and may have %d; "+
			"send less at once, or have an admin mask a whole list in place of each of its elements", masked, maxMaskedBytes)
	}
	return nil
}

// ContentBytes counts what has no small limit of its own.
func (r Request) ContentBytes() int {
	size := len(r.Metadata) + len(r.Context)
	for _, a := range r.Actions {
		size += len(a.Args) + len(a.Description) + len(a.ToolCallID) + len(a.Question) + len(a.ArgsSchema) + len(a.Result) +
			len(a.Options) + len(a.ResponseSchema) + len(a.ApproveValue) + len(a.RejectValue) + len(a.Echo)
	}
	return size
}
