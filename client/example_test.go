package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"time"

	"github.com/sledsched/sledsched/client"
)

// fullOnce stands in for a scheduler that refuses the first start, and then has room.
func fullOnce() *httptest.Server {
	var requests atomic.Int32
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if requests.Add(1) == 1 {
			w.WriteHeader(http.StatusInsufficientStorage)
			fmt.Fprint(w, `{"code": "insufficient_capacity", "status": 507, "retryable": true, "detail": "every sled is full"}`)
			return
		}
		w.WriteHeader(http.StatusCreated)
		fmt.Fprint(w, `{"name": "web-1", "run_state": "running", "sled": "s7"}`)
	}))
}

// Every try sends the same idempotency key, so a reply that is lost cannot start a second instance.
func ExampleRetry() {
	server := fullOnce()
	defer server.Close()
	scheduler, err := client.New(server.URL, client.WithToken("a token's secret"))
	if err != nil {
		log.Print(err)
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()

	wanted := client.InstanceCreate{Name: "web-1", NCPUs: 4, Memory: 16 * client.GiB, Start: true}
	policy := client.RetryPolicy{OnRetry: func(err error, _ time.Duration) { fmt.Println("will try again:", err) }}
	instance, err := client.Retry(ctx, policy, func(key string) (*client.Instance, error) {
		return scheduler.CreateInstance(ctx, wanted, &client.CreateInstanceParams{IdempotencyKey: key, Wait: 30 * time.Second})
	})
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(instance.Name, "is", instance.RunState, "on", *instance.Sled)
	// Output:
	// will try again: every sled is full (insufficient_capacity)
	// web-1 is running on s7
}

func ExampleClient_Launch() {
	server := fullOnce()
	defer server.Close()
	scheduler, err := client.New(server.URL)
	if err != nil {
		log.Print(err)
		return
	}
	wanted := client.InstanceCreate{Name: "web-1", InstanceType: "m1.large"}
	_, err = scheduler.Launch(context.Background(), wanted, client.RetryPolicy{MaxAttempts: 1})
	if refusal, ok := errors.AsType[*client.RefusalError](err); ok {
		fmt.Println(refusal.Code, refusal.Retryable)
	}
	// Output: insufficient_capacity true
}
