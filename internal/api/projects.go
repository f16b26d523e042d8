package api

import (
	"github.com/jmoiron/sqlx"

	"github.com/sledsched/sledsched/internal/api/wire"
	"github.com/sledsched/sledsched/internal/project"
	"github.com/sledsched/sledsched/internal/resource"
)

func projectToWire(p project.Project) wire.Project {
	return wire.Project{Record: recordOf(p.Meta), ProjectSettings: wire.ProjectSettings{Name: &p.Name, Description: &p.Description}}
}

func projectFromWire(meta resource.Meta, w wire.ProjectSettings) project.Project {
	return project.Project{Meta: renamed(meta, w.Name), Description: value(w.Description)}
}

func projectReply(p project.Project, err error) (reply, error) {
	if err != nil {
		return reply{}, err
	}
	return versioned(p.Meta, projectToWire(p))
}

func (a *api) listProjects(c *call) (reply, error) {
	return paged(c, byName[project.Project](), projectToWire, func(page resource.Page) ([]project.Project, error) {
		return project.List(c.ctx, a.DB, c.caller.Project, page)
	})
}

func (a *api) createProject(c *call) (reply, error) {
	body, err := decode[wire.ProjectSettings](c)
	if err != nil {
		return reply{}, err
	}
	return a.create(c, func(tx *sqlx.Tx) (reply, error) {
		return projectReply(project.Create(c.ctx, tx, projectFromWire(resource.Meta{}, body)))
	})
}

func (a *api) getProject(c *call) (reply, error) {
	name, err := a.projectName(c, c.ref("project"))
	if err != nil {
		return reply{}, err
	}
	return projectReply(project.Get(c.ctx, a.DB, resource.Ref(name)))
}

func (a *api) updateProject(c *call) (reply, error) {
	change, err := readUpdate[wire.ProjectSettings, wire.Project](c)
	if err != nil {
		return reply{}, err
	}
	return projectReply(project.Update(c.ctx, a.DB, c.ref("project"), func(old project.Project) (project.Project, error) {
		merged, err := change.to(old.Meta, projectToWire(old).ProjectSettings)
		return projectFromWire(old.Meta, merged), err
	}))
}

func (a *api) deleteProject(c *call) (reply, error) {
	return deleted(project.Delete(c.ctx, a.DB, c.ref("project"), c.precondition()))
}
