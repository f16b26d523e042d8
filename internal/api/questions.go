package api

func (a *api) questionRoutes() []route { return nil }
