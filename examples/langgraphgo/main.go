// A LangGraphGo graph that pauses before its refund. It needs APPROVALD_URL and APPROVALD_KEY.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/approvald/approvald/examples/langgraphgo/recipe"
	approvald "github.com/approvald/approvald/sdk/go"
	"github.com/approvald/approvald/sdk/go/testdata/graph" // It stands in for github.com/smallnest/langgraphgo/graph.
)

type order struct {
	ID    string `json:"order_id"`
	Cents int64  `json:"amount_cents"`
}

func main() {
	orders := graph.NewMessageGraph()
	orders.AddNode("refund", "Refunds an order.", func(_ context.Context, state any) (any, error) {
		fmt.Printf("refunded %s: %d\n", state.(order).ID, state.(order).Cents)
		return state, nil
	})
	orders.SetEntryPoint("refund")
	orders.AddEdge("refund", graph.END)

	client, err := approvald.FromEnv()
	if err != nil {
		log.Fatal(err)
	}
	approved := recipe.Approved[order]{Client: client, Graph: orders, Before: []string{"refund"}}
	if _, err := approved.Run(context.Background(), order{ID: "A-1001", Cents: 4200}); err != nil {
		log.Fatal(err)
	}
}
