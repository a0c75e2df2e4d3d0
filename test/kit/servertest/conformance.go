package servertest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"

	"github.com/approvald/approvald/api"
)

type contract struct {
	document *openapi3.T
	router   routers.Router
}

// loadContract closes the file's objects, so that a field which it does not describe fails too.
var loadContract = sync.OnceValue(func() contract {
	loader := openapi3.NewLoader()
	document, err := loader.LoadFromData([]byte(api.Spec))
	if err == nil {
		err = document.Validate(loader.Context)
	}
	if err != nil {
		panic(err)
	}
	for _, schema := range document.Components.Schemas {
		if len(schema.Value.Properties) > 0 {
			schema.Value.AdditionalProperties.Has = new(false)
		}
	}
	router, err := gorillamux.NewRouter(document)
	if err != nil {
		panic(err)
	}
	return contract{document, router}
})

// Spec returns the OpenAPI file, parsed.
func Spec() *openapi3.T { return loadContract().document }

// ConformsTo checks JSON against one of the OpenAPI file's named schemas.
func ConformsTo(schema string, body []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return err
	}
	return Spec().Components.Schemas[schema].Value.VisitJSON(value)
}

func conforms(request *http.Request, response *Response) error {
	switch {
	case response.Status == http.StatusInternalServerError:
		return fmt.Errorf("no input may yield a 500: %s", response.Body)
	case request.Method == http.MethodHead, request.Method == http.MethodOptions:
		return nil
	case response.Status >= http.StatusBadRequest:
		return conformsAsProblem(response)
	}
	route, parameters, err := loadContract().router.FindRoute(request)
	if err != nil {
		return fmt.Errorf("a route that the OpenAPI file lacks answered %d: %w", response.Status, err)
	}
	return openapi3filter.ValidateResponse(request.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: request, PathParams: parameters, Route: route},
		Status:                 response.Status,
		Header:                 response.Header,
		Body:                   io.NopCloser(bytes.NewReader(response.Body)),
	})
}

// conformsAsProblem also checks that the file's table lists the code under the status.
func conformsAsProblem(response *Response) error {
	if contentType := response.Header.Get("Content-Type"); contentType != "application/problem+json" {
		return fmt.Errorf("an error came as %q: %s", contentType, response.Body)
	}
	if err := ConformsTo("Problem", response.Body); err != nil {
		return err
	}
	_, row, _ := strings.Cut(*Spec().Components.Responses["Problem"].Value.Description, fmt.Sprintf("| %d |", response.Status))
	row, _, _ = strings.Cut(row, "\n")
	if code := response.Text("code"); !strings.Contains(row, "`"+code+"`") {
		return fmt.Errorf("the OpenAPI file does not list the code %q under %d", code, response.Status)
	}
	return nil
}
