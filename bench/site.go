package main

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/http"

	"github.com/sledsched/sledsched/bench/internal/load"
)

// blank is the database that a site with nothing in it is copied from.
const blank = "template0"

// A site is a schedulerd with its default settings, on a database of its own.
type site struct {
	load.Target
	lab      *lab
	database string
	db       *sql.DB
	server   *process
	agents   []*process
	started  int // how many plain instances have been named
}

// withSite runs work on a fresh copy of a database, then audits the copy and drops it.
func withSite[T any](ctx context.Context, l *lab, template string, work func(*site) (T, error)) (result T, err error) {
	database, err := l.serveCopy(ctx, template, func(s *site) (err error) {
		result, err = work(s)
		return err
	})
	if err == nil {
		err = l.audit(ctx, database)
	}
	if err == nil {
		_, err = l.admin.ExecContext(ctx, "DROP DATABASE "+database+" WITH (FORCE)")
	}
	return result, err
}

// serveCopy serves a fresh copy of a database while work runs. It returns the copy's name, to be copied in its turn.
func (l *lab) serveCopy(ctx context.Context, template string, work func(*site) error) (database string, err error) {
	s := &site{lab: l, Target: load.Target{Token: l.token}}
	if s.database, err = l.copyDatabase(ctx, template); err != nil {
		return "", err
	}
	url := l.postgres.URL(s.database)
	if s.db, err = sql.Open("postgres", url); err != nil {
		return "", err
	}
	defer s.db.Close()
	if s.Addr, err = freeAddress(); err != nil {
		return "", err
	}
	env := []string{"SCHEDULERD_DATABASE_URL=" + url, "SCHEDULERD_ADMIN_TOKEN=" + l.token}
	if s.server, err = l.spawn(ctx, "schedulerd", env, "serve", "--listen", s.Addr); err != nil {
		return "", err
	}
	if err = s.await(ctx, s.server, "/readyz"); err == nil {
		err = work(s)
	}
	for _, agent := range s.agents {
		err = errors.Join(err, agent.stop())
	}
	return s.database, errors.Join(err, s.server.stop())
}

// await waits until the path can be read, which p is to bring about.
func (s *site) await(ctx context.Context, p *process, path string) error {
	return p.await(func() error {
		_, err := s.Do(ctx, http.MethodGet, path, nil, http.StatusOK)
		return err
	})
}

func (l *lab) audit(ctx context.Context, database string) error {
	env := []string{"SCHEDULERD_DATABASE_URL=" + l.postgres.URL(database)}
	if output, err := command(ctx, l.program("schedulerd"), env, "audit").CombinedOutput(); err != nil {
		return fmt.Errorf("schedulerd audit: %w\n%.2000s", err, bytes.TrimSpace(output))
	}
	return nil
}
