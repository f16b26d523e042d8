// Package project keeps the projects that instances and groups belong to.
package project

import (
	"context"

	"github.com/jmoiron/sqlx"

	"github.com/sledsched/sledsched/internal/postgres"
	"github.com/sledsched/sledsched/internal/problem"
	"github.com/sledsched/sledsched/internal/resource"
)

// Default names the project that always exists.
const Default = "default"

// Project is a tenant's namespace.
type Project struct {
	resource.Meta
	Description string `db:"description"`
}

const columns = `id, name, description, version, created_at, updated_at`

// Create adds a project, or returns AlreadyExists.
func Create(ctx context.Context, tx *sqlx.Tx, p Project) (Project, error) {
	if err := resource.CheckNamed(p.Name, p.Description); err != nil {
		return p, err
	}
	err := tx.GetContext(ctx, &p, `INSERT INTO projects (id, name, description) VALUES ($1, $2, $3) RETURNING `+columns,
		resource.NewID(), p.Name, p.Description)
	if postgres.Violates(err, "projects_name_unique") {
		return p, resource.Taken("project", p.Name)
	}
	return p, err
}

// Get returns a project, or NotFound.
func Get(ctx context.Context, q postgres.Querier, ref resource.Ref) (Project, error) {
	return get(ctx, q, ref, "")
}

func get(ctx context.Context, q postgres.Querier, ref resource.Ref, lock string) (p Project, err error) {
	err = q.GetContext(ctx, &p, `SELECT `+columns+` FROM projects WHERE `+ref.Column()+` = $1 `+lock, ref)
	return p, postgres.OrMissing(err, ref.NotFound("project"))
}

// List returns projects by name: all of them, or the one called only.
func List(ctx context.Context, q postgres.Querier, only string, page resource.Page) ([]Project, error) {
	var where postgres.Filter
	where.AddIfSet("name = ?", only)
	where.AddIfSet("name > ?", page.After)
	return postgres.Select[Project](ctx, q, `SELECT `+columns+` FROM projects`+where.Page("name", page.Limit), where.Args...)
}

// Update applies change to a locked project.
func Update(ctx context.Context, db *postgres.DB, ref resource.Ref, change func(Project) (Project, error)) (Project, error) {
	return postgres.Transact(ctx, db, func(tx *sqlx.Tx) (Project, error) {
		old, err := get(ctx, tx, ref, "FOR NO KEY UPDATE")
		if err != nil {
			return old, err
		}
		p, err := change(old)
		if err == nil {
			err = resource.First(resource.CheckUnchanged("name", old.Name, p.Name), resource.CheckNamed(p.Name, p.Description))
		}
		if err != nil || p.Description == old.Description {
			return old, err
		}
		return postgres.Get[Project](ctx, tx, `
			UPDATE projects SET description = $2, version = version + 1, updated_at = now()
			WHERE id = $1 RETURNING `+columns, old.ID, p.Description)
	})
}

// Delete removes a project and its tokens. It returns Conflict while anything else belongs to it.
func Delete(ctx context.Context, db *postgres.DB, ref resource.Ref, expected resource.Precondition) error {
	return db.InTx(ctx, func(tx *sqlx.Tx) error {
		p, err := get(ctx, tx, ref, "FOR UPDATE")
		if err := resource.First(err, expected.Check(p.Meta)); err != nil {
			return err
		}
		if p.Name == Default {
			return problem.New(problem.Conflict, "the project %q always exists", Default)
		}
		_, err = tx.ExecContext(ctx, `DELETE FROM projects WHERE id = $1`, p.ID)
		if table := postgres.ReferencedFrom(err); table != "" {
			return problem.New(problem.Conflict, "project %q still has %s; delete them first", p.Name, table)
		}
		return err
	})
}
