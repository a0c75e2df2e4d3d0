// Command bench measures the built program beside pgbench, on one temporary PostgreSQL server
// with fsync on. It talks only to the processes that it starts, on loopback.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

type options struct {
	program   string
	peers     string
	measures  []string
	bodies    []string
	clients   []int
	rounds    int
	each      time.Duration
	wakes     int
	webhooks  int
	waiters   int
	calls     int
	events    []int
	approvals int
	pending   int
	traffic   string
	history   int
}

type measure struct {
	name   string
	report func(context.Context, *rig, options) error
}

// The last seven leave the database large.
var measures = []measure{
	{"cycles", reportThroughput}, {"peers", reportPeers}, {"policy", reportPolicy}, {"allowed", reportAllowed},
	{"wakes", reportWakes}, {"webhooks", reportWebhooks},
	{"waiters", reportWaiters}, {"gate", reportGate}, {"traffic", reportTraffic},
	{"scale", reportScale}, {"queue", reportQueue}, {"audit", reportAudit}, {"stats", reportStats},
	{"list", reportList}, {"large", reportLarge}, {"suggest", reportSuggest},
}

func main() {
	if len(os.Args) == 3 && os.Args[1] == upstreamCommand {
		exitOn(serveUpstream(os.Args[2]))
		return
	}
	o := options{clients: []int{1, 16, 64}, events: []int{100_000, 1_000_000}}
	flag.StringVar(&o.program, "program", "bin/approvald", "the program to measure")
	flag.StringVar(&o.peers, "peers", ".cache/peers", "peers: the directory of their commands")
	flag.Func("measures", "comma-separated measures to run: cycles, peers, policy, allowed, wakes, webhooks, waiters, gate, traffic, scale, queue, audit, stats, list, large, suggest (default all)", o.setMeasures)
	flag.Func("clients", "cycles and policy: comma-separated numbers of clients (default 1,16,64)", setCounts(&o.clients))
	flag.IntVar(&o.rounds, "rounds", 5, "runs to take each median from")
	flag.DurationVar(&o.each, "each", 3*time.Second, "cycles, peers, policy and scale: length of one run, in whole seconds")
	flag.IntVar(&o.wakes, "wakes", 1000, "wakes: how many to time in one run")
	flag.IntVar(&o.webhooks, "webhooks", 300, "webhooks: how many to time")
	flag.IntVar(&o.waiters, "waiters", 10_000, "waiters: long-polls to park")
	flag.IntVar(&o.calls, "calls", 5000, "gate: pairs of calls to time")
	flag.IntVar(&o.pending, "pending", 100_000, "queue and list: pending approvals to seed")
	flag.Func("events", "audit: comma-separated lengths of the log (default 100000,1000000)", setCounts(&o.events))
	flag.IntVar(&o.approvals, "approvals", 1_000_000, "scale and stats: approvals to seed")
	flag.StringVar(&o.traffic, "traffic", "", "traffic: a file of calls, with a JSON object of thread, name, args and decision on each line")
	flag.IntVar(&o.history, "history", 100_000, "suggest: decided approvals to seed")
	flag.Func("bodies", "large: comma-separated names of the bodies to review (default all)", o.setBodies)
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o)
	stop()
	exitOn(err)
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func splitList(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

func (o *options) setMeasures(list string) error {
	o.measures = splitList(list)
	for _, name := range o.measures {
		if !slices.ContainsFunc(measures, func(m measure) bool { return m.name == name }) {
			return fmt.Errorf("there is no measure %q", name)
		}
	}
	return nil
}

func (o *options) setBodies(list string) error {
	o.bodies = splitList(list)
	for _, name := range o.bodies {
		if !slices.ContainsFunc(largeBodies(), func(body largeBody) bool { return body.name == name }) {
			return fmt.Errorf("there is no body %q", name)
		}
	}
	return nil
}

func setCounts(counts *[]int) func(list string) error {
	return func(list string) error {
		*counts = nil
		for _, text := range splitList(list) {
			count, err := strconv.Atoi(text)
			if err != nil || count < 1 {
				return errors.New("each must be a positive whole number")
			}
			*counts = append(*counts, count)
		}
		return nil
	}
}

func run(ctx context.Context, o options) (err error) {
	if min(o.rounds, o.wakes, o.webhooks, o.waiters, o.calls, o.pending, o.approvals, o.history) < 1 || o.each < time.Second {
		return errors.New("-rounds, -wakes, -webhooks, -waiters, -calls, -pending, -approvals and -history must be at least 1, and -each at least 1s; -measures leaves a measure out")
	}
	rig, err := newRig(ctx, o.program)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rig.close()) }()
	fmt.Printf("%d cores, %s/%s, %s, %s\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version(), rig.describeDatabase)

	for _, m := range measures {
		if len(o.measures) > 0 && !slices.Contains(o.measures, m.name) {
			continue
		}
		before := readCPUTicks()
		if err := m.report(ctx, rig, o); err != nil {
			return fmt.Errorf("%s: %w", m.name, err)
		}
		reportSteal(before, readCPUTicks())
	}
	return nil
}

func quantile(samples []float64, q float64) float64 {
	return slices.Sorted(slices.Values(samples))[int(q*float64(len(samples)-1)+0.5)]
}
