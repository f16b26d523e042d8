package token

import (
	"context"
	"slices"
	"strings"

	"github.com/lib/pq"

	"github.com/sledsched/sledsched/internal/coalesce"
	"github.com/sledsched/sledsched/internal/postgres"
	"github.com/sledsched/sledsched/internal/problem"
)

// Authenticator finds the token for a secret. It caches nothing, so a revocation
// holds at once on every replica; requests that arrive together share a query instead.
type Authenticator struct {
	lookups coalesce.Queue[string, *Token]
}

// NewAuthenticator returns one whose queries end with ctx.
func NewAuthenticator(ctx context.Context, db *postgres.DB) *Authenticator {
	return &Authenticator{lookups: coalesce.Queue[string, *Token]{
		Run:      func(hashes []string) ([]*Token, error) { return lookUp(ctx, db, hashes) },
		MaxBatch: 1000,
		Workers:  1,
	}}
}

// Authenticate returns the token, or Unauthenticated.
func (a *Authenticator) Authenticate(ctx context.Context, secret string) (Token, error) {
	t, err := a.lookups.Do(ctx, hash(secret))
	switch {
	case err != nil:
		return Token{}, err
	case t == nil:
		return Token{}, problem.New(problem.Unauthenticated, "the token is unknown, expired or revoked")
	}
	return *t, nil
}

func lookUp(ctx context.Context, db *postgres.DB, hashes []string) ([]*Token, error) {
	distinct := slices.Compact(slices.Sorted(slices.Values(hashes)))
	for i, digest := range distinct {
		distinct[i] = `\x` + digest
	}
	var rows []struct {
		Token
		Hash string `db:"hash"`
	}
	err := db.SelectContext(ctx, &rows, `
		SELECT encode(secret_hash, 'hex') AS hash, `+columns+` FROM tokens
		WHERE secret_hash = ANY ($1::bytea[]) AND `+usable, pq.StringArray(distinct))
	if err != nil {
		return nil, err
	}
	byHash := make(map[string]*Token, len(rows))
	for i := range rows {
		byHash[rows[i].Hash] = &rows[i].Token
	}
	tokens := make([]*Token, len(hashes))
	for i, digest := range hashes {
		tokens[i] = byHash[digest]
	}
	return tokens, nil
}

// LooksIssued reports whether a secret has the form of those that Create returns.
func LooksIssued(secret string) bool { return strings.HasPrefix(secret, secretPrefix) }
