// Command oidcprovider is an OpenID Connect provider for browser tests. It prints its issuer URL,
// and then signs in whoever comes, with no page, as the person that its flags describe.
//
// The client id is "approvald", and the secret is "test-secret". PUT /claims with a JSON object
// replaces the person's claims.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"strings"

	"github.com/approvald/approvald/test/kit/oidctest"
)

func main() {
	listen := flag.String("listen", "127.0.0.1:0", "loopback address to serve at")
	subject := flag.String("subject", "dana-1", "the sub claim")
	email := flag.String("email", "dana@example.com", "the email claim")
	verified := flag.Bool("email-verified", true, "the email_verified claim")
	groups := flag.String("groups", "", "comma-separated values of the groups claim")
	more := flag.String("claims", "{}", "a JSON object of further claims, which win")
	flag.Parse()

	claims := oidctest.Claims{
		"sub": *subject, "email": *email, "email_verified": *verified, "groups": strings.Fields(strings.ReplaceAll(*groups, ",", " ")),
	}
	if err := json.Unmarshal([]byte(*more), &claims); err != nil {
		log.Fatalf("-claims: %v", err)
	}
	listener, err := net.Listen("tcp", *listen)
	if err != nil {
		log.Fatal(err)
	}
	if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		log.Fatal("-listen must be a loopback address, since this provider signs in anybody")
	}
	issuer := "http://" + listener.Addr().String()
	provider := oidctest.New(issuer)
	provider.Become(oidctest.Person{Claims: claims})

	mux := http.NewServeMux()
	mux.Handle("/", provider)
	mux.HandleFunc("PUT /claims", func(w http.ResponseWriter, r *http.Request) {
		var person oidctest.Person
		if err := json.NewDecoder(r.Body).Decode(&person.Claims); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		provider.Become(person)
	})
	fmt.Println(issuer)
	log.Fatal(http.Serve(listener, mux))
}
