// Package postgres connects to the database, migrates it, and runs
// transactions. It knows no table.
package postgres

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"
	"github.com/lib/pq/pqerror"
	"github.com/prometheus/client_golang/prometheus"
)

// Querier is a pool or a transaction.
//
// Write through a transaction unless the statement is safe to repeat. When a
// connection breaks, lib/pq reports driver.ErrBadConn even if the statement
// was sent, and database/sql then sends it again on another connection.
type Querier interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	GetContext(ctx context.Context, dest any, query string, args ...any) error
	SelectContext(ctx context.Context, dest any, query string, args ...any) error
}

// Config says how to connect.
type Config struct {
	URL      string
	MaxConns int
	// StatementTimeout bounds each statement, and each pause in a transaction. Zero means no bound.
	StatementTimeout time.Duration
}

const (
	connectTimeout = 5 * time.Second
	connLifetime   = 30 * time.Minute
	maxTxAttempts  = 10
)

// DB is a bounded pool of connections.
type DB struct {
	*sqlx.DB
	retries prometheus.Counter
}

// Open connects, and checks that the database answers.
func Open(ctx context.Context, cfg Config) (*DB, error) {
	settings, err := parseURL(cfg.URL)
	if err != nil {
		return nil, fmt.Errorf("database URL: %w", err)
	}
	settings.DisablePreparedBinaryResult = true // so that a column reads alike, prepared or not
	settings.BinaryParameters = true            // one round trip a statement, not two
	settings.ApplicationName = cmp.Or(settings.ApplicationName, "schedulerd")
	if settings.ConnectTimeout == 0 {
		settings.ConnectTimeout = connectTimeout
	}
	timeout := strconv.FormatInt(cfg.StatementTimeout.Milliseconds(), 10)
	runtime := map[string]string{"statement_timeout": timeout, "idle_in_transaction_session_timeout": timeout, "jit": "off"}
	maps.Copy(runtime, settings.Runtime)
	// Locking first and reading after is only right at this level, whatever the server's default.
	runtime["default_transaction_isolation"] = "read committed"
	settings.Runtime = runtime

	connector, err := pq.NewConnectorConfig(settings)
	if err != nil {
		return nil, fmt.Errorf("database URL: %w", err)
	}
	if cfg.StatementTimeout > 0 {
		connector.Dialer(dialer{patience: cfg.StatementTimeout + silenceSlack})
	}
	pool := sqlx.NewDb(sql.OpenDB(pooled{connector}), "postgres")
	pool.SetMaxOpenConns(cfg.MaxConns)
	pool.SetMaxIdleConns(cfg.MaxConns)
	pool.SetConnMaxLifetime(connLifetime)
	if err := pool.PingContext(ctx); err != nil {
		_ = pool.Close()
		if errors.Is(err, pq.ErrSSLNotSupported) {
			err = fmt.Errorf("%w; to connect without TLS, add sslmode=disable to the URL", err)
		}
		return nil, fmt.Errorf("connect to PostgreSQL: %w", err)
	}
	return &DB{DB: pool, retries: prometheus.NewCounter(prometheus.CounterOpts{
		Name: "schedulerd_db_transaction_retries_total",
		Help: "Transactions that were run again after a deadlock.",
	})}, nil
}

// InTx runs work in a transaction, and commits unless it fails. After a
// deadlock it runs work again, so work must have no effect outside tx.
func (db *DB) InTx(ctx context.Context, work func(tx *sqlx.Tx) error) error {
	return db.RetryDeadlocks(func() error { return db.transact(ctx, nil, work) })
}

// RetryDeadlocks runs a whole transaction again, a few times, if it is chosen to end a deadlock.
func (db *DB) RetryDeadlocks(transaction func() error) error {
	for attempt := 1; ; attempt++ {
		err := transaction()
		if attempt == maxTxAttempts || pq.As(err, pqerror.TRDeadlockDetected) == nil {
			return err
		}
		db.retries.Inc()
		time.Sleep(rand.N(time.Duration(attempt) * 10 * time.Millisecond))
	}
}

// InSharedTx is InTx for work on behalf of many callers, whose rows it finds by their keys. Rather than hold
// them all up behind a lock it fails, as TimedOutOnLock tells. Its queries are planned once, and for tables that will grow.
func (db *DB) InSharedTx(ctx context.Context, work func(tx *sqlx.Tx) error) error {
	return db.InTx(ctx, func(tx *sqlx.Tx) error {
		const settings = `SET LOCAL lock_timeout = '250ms'; SET LOCAL enable_seqscan = off; SET LOCAL plan_cache_mode = force_generic_plan`
		if _, err := tx.ExecContext(ctx, settings); err != nil {
			return err
		}
		return work(tx)
	})
}

// ReadShared runs the reads that so many callers share. Those of a lone caller are not worth a transaction.
func (db *DB) ReadShared(ctx context.Context, callers int, read func(Querier) error) error {
	if callers == 1 {
		return read(db)
	}
	return db.InSharedTx(ctx, func(tx *sqlx.Tx) error { return read(tx) })
}

// InSnapshot runs reads that must agree with each other. It takes no locks.
func (db *DB) InSnapshot(ctx context.Context, read func(tx *sqlx.Tx) error) error {
	return db.transact(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}, read)
}

// Transact is InTx for work that returns a value.
func Transact[T any](ctx context.Context, db *DB, work func(tx *sqlx.Tx) (T, error)) (result T, err error) {
	err = db.InTx(ctx, func(tx *sqlx.Tx) (err error) {
		result, err = work(tx)
		return err
	})
	return result, err
}

func (db *DB) transact(ctx context.Context, options *sql.TxOptions, work func(tx *sqlx.Tx) error) error {
	tx, err := db.BeginTxx(ctx, options)
	if err != nil {
		return fmt.Errorf("begin: %w", unavailable{err}) // as on a standby
	}
	defer func() { _ = tx.Rollback() }()
	if err := work(tx); err != nil {
		return err
	}
	if err := tx.Commit(); err != nil {
		return fmt.Errorf("commit: %w", err)
	}
	return nil
}

// CheckWritable says why the database cannot take a write now, if that is so.
func (db *DB) CheckWritable(ctx context.Context) error {
	readOnly, err := Get[bool](ctx, db, `SELECT current_setting('transaction_read_only')::boolean`)
	if readOnly {
		return errors.New("the server is a standby, or read-only")
	}
	return err
}
