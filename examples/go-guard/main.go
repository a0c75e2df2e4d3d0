// A refund that runs only once somebody approves it. It needs APPROVALD_URL and APPROVALD_KEY.
package main

import (
	"context"
	"fmt"
	"log"

	approvald "github.com/approvald/approvald/sdk/go"
)

type order struct {
	ID    string `json:"order_id"`
	Cents int64  `json:"amount_cents"`
}

func refund(_ context.Context, o order) (string, error) {
	return fmt.Sprintf("refunded %s: %d", o.ID, o.Cents), nil
}

func main() {
	client, err := approvald.FromEnv()
	if err != nil {
		log.Fatal(err)
	}
	guarded, err := approvald.Guard(client, "refund", refund, approvald.Gate[order]{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := guarded(context.Background(), order{ID: "A-1001", Cents: 4200})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result)
}
