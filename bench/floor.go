package main

import (
	"context"
	"fmt"
	"math"
	"net/url"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"
)

const floorClients = 16

const floorTables = `
	DROP TABLE IF EXISTS floor_counters, floor_entries;
	CREATE TABLE floor_counters (id integer PRIMARY KEY, free bigint NOT NULL);
	CREATE TABLE floor_entries (id bigserial PRIMARY KEY, counter integer NOT NULL, amount integer NOT NULL);
	INSERT INTO floor_counters SELECT generate_series(1, 1000), 1e12`

// One prepared statement in one round trip, as a reservation is. BEGIN and COMMIT would lower the floor, and flatter us.
const floorScript = `\set id random(1, 1000)
WITH debited AS (UPDATE floor_counters SET free = free - 1 WHERE id = :id RETURNING id)
INSERT INTO floor_entries (counter, amount) SELECT id, 1 FROM debited;
`

var tpsLine = regexp.MustCompile(`(?m)^tps = ([0-9.]+)`)

func (l *lab) floor() trial {
	return trial{name: "the floor", unit: perSecond, measure: func(ctx context.Context) (float64, error) {
		return l.floorRate(ctx, floorClients)
	}}
}

func (l *lab) floorLatency() trial {
	return trial{name: "a floor transaction from one client", unit: milliseconds, measure: func(ctx context.Context) (float64, error) {
		rate, err := l.floorRate(ctx, 1)
		return 1000 / rate, err
	}}
}

func (l *lab) floorRate(ctx context.Context, clients int) (float64, error) {
	if !l.floorReady {
		if _, err := l.admin.ExecContext(ctx, floorTables); err != nil {
			return 0, err
		}
		if _, err := l.pgbench(ctx, floorClients, l.warmUp); err != nil {
			return 0, err
		}
		l.floorReady = true
	}
	return l.pgbench(ctx, clients, l.duration)
}

// pgbench runs for whole seconds only.
func (l *lab) pgbench(ctx context.Context, clients int, duration time.Duration) (tps float64, err error) {
	program, err := findPgbench(filepath.Join(l.postgres.BinDir(), "pgbench"), "pgbench")
	if err != nil {
		return 0, err
	}
	database, err := url.Parse(l.postgres.URL("postgres"))
	if err != nil {
		return 0, err
	}
	password, _ := database.User.Password()
	database.User = url.User(database.User.Username()) // other users can read a command line
	cmd := command(ctx, program, []string{"PGPASSWORD=" + password}, "--no-vacuum", "--protocol=prepared", "--file=-",
		fmt.Sprint("--client=", clients), fmt.Sprint("--jobs=", min(clients, runtime.NumCPU())),
		fmt.Sprint("--time=", math.Ceil(duration.Seconds())), database.String())
	cmd.Stdin = strings.NewReader(floorScript)
	output, err := cmd.CombinedOutput()
	if err != nil {
		return 0, fmt.Errorf("pgbench: %w\n%s", err, output)
	}
	return parseTPS(string(output))
}

func findPgbench(candidates ...string) (string, error) {
	for _, candidate := range candidates {
		if program, err := exec.LookPath(candidate); err == nil {
			return program, nil
		}
	}
	return "", fmt.Errorf("pgbench measures the floor, and is not installed (tried %s); it is in the package postgresql on "+
		"Debian, Ubuntu and Homebrew, and postgresql-contrib on Fedora", strings.Join(candidates, " and "))
}

func parseTPS(output string) (float64, error) {
	match := tpsLine.FindStringSubmatch(output)
	if match == nil {
		return 0, fmt.Errorf("pgbench printed no rate:\n%s", output)
	}
	return strconv.ParseFloat(match[1], 64)
}
