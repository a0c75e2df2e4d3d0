package suggest

import "github.com/approvald/approvald/internal/platform/rawjson"

func (g group) splitByCommand(*argument) []group { return nil }
func (g group) splitByFolder(*argument) []group  { return nil }
func (g group) splitByHost(*argument) []group    { return nil }
func readOnlyKey(rawjson.Value) string           { return "" }
func readsOnly(string, []string) string          { return "" }
