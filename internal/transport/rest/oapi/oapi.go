// Package oapi is the router and the response types, generated from api/openapi.yaml.
package oapi

import "github.com/approvald/approvald/internal/platform/rawjson"

//go:generate go tool -modfile=../../../../tools/go.mod oapi-codegen -config codegen.yaml ../../../../api/openapi.yaml

// Text replaces the generated string, which would mend lone surrogates.
type Text = rawjson.Text
