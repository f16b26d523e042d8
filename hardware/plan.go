package hardware

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/sledsched/sledsched/hardware/internal/expr"
	"github.com/sledsched/sledsched/hardware/internal/input"
)

// unwrap finds the requirement in a plan, a provision step or a bare document.
func (p *parser) unwrap(root *node) (*expr.Node, *Error) {
	if provision := valueOf(root, "provision"); provision != nil {
		if err := checkPlan(root); err != nil {
			return nil, err
		}
		return p.provision(provision)
	}
	first := root
	if root.Kind == yaml.SequenceNode && len(root.Content) > 0 {
		first = resolve(root.Content[0])
	}
	if valueOf(first, "hardware") != nil || valueOf(first, "how") != nil {
		return p.provision(root)
	}
	return p.hardware(root)
}

func valueOf(n *node, name string) *node {
	for i := 0; n.Kind == yaml.MappingNode && i+1 < len(n.Content); i += 2 {
		if n.Content[i].Value == name {
			return resolve(n.Content[i+1])
		}
	}
	return nil
}

// checkPlan refuses constraints that stand beside "provision", where they would be ignored.
func checkPlan(plan *node) *Error {
	all, err := members(plan)
	if err != nil {
		return err
	}
	for _, m := range all {
		if m.name == "hardware" || startsConstraint(m.name) {
			return errorf("this has no effect outside the provision step").fix(`move it under "provision"`).at(m.key, m.name)
		}
	}
	return nil
}

func startsConstraint(name string) bool {
	return name == "and" || name == "or" || slices.Contains(expr.Children(""), name)
}

// maxSteps bounds the guests of a plan.
const maxSteps = 100

// provision reads one step, or a list in which at most one step has constraints.
func (p *parser) provision(n *node) (*expr.Node, *Error) {
	if n.Kind != yaml.SequenceNode {
		return p.step(n)
	}
	if len(n.Content) > maxSteps {
		return nil, errorf("the plan has more than %d steps", maxSteps).at(n, "provision")
	}
	var only *expr.Node
	for _, step := range items(n) {
		found, err := p.step(step)
		switch {
		case err != nil:
			return nil, err
		case found != nil && only != nil:
			return nil, errorf("more than one guest has a hardware requirement").fix("give one step at a time").at(step, "provision")
		case found != nil:
			only = found
		}
	}
	return only, nil
}

// step reads a step's "hardware", and the "arch" that plans put beside it.
func (p *parser) step(n *node) (*expr.Node, *Error) {
	if isNull(n) {
		return nil, nil
	}
	if n.Kind != yaml.MappingNode {
		return nil, errorf("expected a provision step, found %s", describe(n)).at(n, "provision")
	}
	all, err := members(n)
	if err != nil {
		return nil, err
	}
	var arch []*expr.Leaf
	var hardware *expr.Node
	for _, m := range all {
		switch _, misspelt := input.Nearest(m.name, []string{"hardware"}); {
		case m.name == "hardware":
			hardware, err = p.hardware(m.value)
		case m.name == "arch":
			arch, err = p.values(m.value, "arch", 0)
		case m.name == "hardware+", m.name == "hardware-", m.name == "<<":
			err = errorf("inheritance is not applied here").fix("give the merged plan, as tmt plans export prints it").at(m.key, m.name)
		case misspelt:
			err = errorf("unknown key").fix(`did you mean "hardware"?`).at(m.key, input.Clip(m.name))
		case startsConstraint(m.name):
			err = errorf(`this is not under "hardware"`).fix("move it there").at(m.key, m.name)
		}
		if err != nil {
			return nil, err
		}
	}
	return expr.Combine(expr.And, block(arch), hardware), nil
}
