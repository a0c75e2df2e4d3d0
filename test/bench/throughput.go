package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// The floor is the least that a durable cycle can cost: two commits of a 1 KB row.
const (
	floorTable  = `CREATE TABLE bench_floor (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, status text, body text)`
	floorScript = "INSERT INTO bench_floor (status, body) VALUES ('pending', '%s') RETURNING id \\gset\n" +
		"UPDATE bench_floor SET status = 'decided' WHERE id = :id;\n"
)

func reportThroughput(ctx context.Context, rig *rig, o options) error {
	script := filepath.Join(rig.dir, "floor.sql")
	if err := os.WriteFile(script, fmt.Appendf(nil, floorScript, randomText(payloadBytes)), 0o600); err != nil {
		return err
	}
	if _, err := rig.sql.Exec(ctx, floorTable); err != nil {
		return err
	}
	server, err := rig.serve(ctx)
	if err != nil {
		return err
	}
	defer server.stop()

	fmt.Printf("\nCycles a second: medians of %d interleaved runs of %s, with the range of the ratios\n%8s %10s   %-32s %s\n",
		o.rounds, o.each, "clients", "approvald", "pgbench", "pgbench, prepared")
	for _, clients := range o.clients {
		var ours []float64
		floors := map[string][]float64{}
		for range o.rounds {
			for _, protocol := range []string{"simple", "prepared"} {
				floor, err := pgbenchRate(ctx, rig, script, protocol, clients, o.each)
				if err != nil {
					return err
				}
				floors[protocol] = append(floors[protocol], floor)
			}
			rate, err := cycleRate(ctx, rig, server, clients, o.each)
			if err != nil {
				return err
			}
			ours = append(ours, rate)
		}
		fmt.Printf("%8d %10.0f   %-32s %s\n", clients, quantile(ours, .5), compare(ours, floors["simple"]), compare(ours, floors["prepared"]))
	}
	return nil
}

func ratios(ours, theirs []float64) []float64 {
	each := make([]float64, len(ours))
	for i := range each {
		each[i] = ours[i] / theirs[i]
	}
	return each
}

func compare(ours, floors []float64) string {
	each := ratios(ours, floors)
	return fmt.Sprintf("%.0f: %.1f%% (%.1f to %.1f)", quantile(floors, .5), 100*quantile(each, .5), 100*quantile(each, 0), 100*quantile(each, 1))
}

func pgbenchRate(ctx context.Context, rig *rig, script, protocol string, clients int, length time.Duration) (float64, error) {
	output, err := exec.CommandContext(ctx, filepath.Join(rig.db.BinDir(), "pgbench"), "--no-vacuum", "--protocol="+protocol,
		"--file="+script, fmt.Sprint("--client=", clients), fmt.Sprint("--jobs=", min(clients, runtime.NumCPU())),
		fmt.Sprint("--time=", int(length.Seconds())), rig.db.URL()).CombinedOutput()
	found := regexp.MustCompile(`tps = ([0-9.]+)`).FindSubmatch(output)
	if err != nil || found == nil {
		return 0, fmt.Errorf("pgbench: %w: %s", err, output)
	}
	// Otherwise vacuuming this table would be charged to whichever run comes next.
	if _, err := rig.sql.Exec(ctx, `TRUNCATE bench_floor`); err != nil {
		return 0, err
	}
	return strconv.ParseFloat(string(found[1]), 64)
}

func cycleRate(ctx context.Context, rig *rig, server *replica, clients int, length time.Duration) (float64, error) {
	return rateOf(ctx, rig, server, clients, length, (*pair).cycleAtOnce)
}

// rateOf stops its clock only when the sealer and the statistics have caught up, so that no work is left unpaid.
func rateOf(ctx context.Context, rig *rig, server *replica, clients int, length time.Duration, step func(*pair) error) (float64, error) {
	var cycles atomic.Int64
	var group errgroup.Group
	started := time.Now()
	for range clients {
		group.Go(func() error {
			pair, err := rig.connect(server, server)
			if err != nil {
				return err
			}
			defer pair.close()
			for ; err == nil && time.Since(started) < length; cycles.Add(1) {
				err = step(pair)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return 0, err
	}
	err := await("the sealer", func() (sealed bool, err error) {
		err = rig.sql.QueryRow(ctx, `SELECT NOT EXISTS (SELECT FROM event_outbox)`).Scan(&sealed)
		return sealed, err
	})
	if err == nil {
		err = rig.getAsAdmin(server, "/v1/stats")
	}
	return float64(cycles.Load()) / time.Since(started).Seconds(), err
}

func await(what string, done func() (bool, error)) error {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if finished, err := done(); finished || err != nil {
			return err
		}
	}
	return fmt.Errorf("gave up waiting for %s", what)
}
