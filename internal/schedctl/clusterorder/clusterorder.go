// Package clusterorder converts between a cluster and the ClusterOrder resource of Kubernetes, which lists sizes by
// host class and has no names for node sets.
package clusterorder

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sledsched/sledsched/client"
	"github.com/sledsched/sledsched/internal/schedctl/document"
)

// APIVersion is the usual group and version of an order. The group differs between releases of its operator.
const APIVersion = "osac.openshift.io/v1alpha1"

var (
	templateID = regexp.MustCompile(`^[a-zA-Z_][a-zA-Z0-9._]*$`)
	objectName = regexp.MustCompile(`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`)
)

// Order is the part of a ClusterOrder that has a meaning here.
type Order struct {
	APIVersion string   `json:"apiVersion" yaml:"apiVersion"`
	Kind       string   `json:"kind"       yaml:"kind"`
	Metadata   Metadata `json:"metadata"   yaml:"metadata"`
	Spec       Spec     `json:"spec"       yaml:"-"`
	Status     Status   `json:"status"     yaml:"-"`
}

// Metadata names an order.
type Metadata struct {
	Name string `json:"name" yaml:"name"`
}

// Spec is what an order asks for.
type Spec struct {
	TemplateID   string    `json:"templateID"`
	NodeRequests []Request `json:"nodeRequests"`
}

// Status is what an order has.
type Status struct {
	Phase        string    `json:"phase"`
	NodeRequests []Request `json:"nodeRequests"`
}

// Request is a number of nodes of one class.
type Request struct {
	ResourceClass string `json:"resourceClass"`
	NumberOfNodes *int   `json:"numberOfNodes"`
}

// Read reads an order from YAML or JSON. The notes say what it has that a cluster cannot hold.
func Read(data []byte) (order Order, notes []string, err error) {
	root, err := document.ParseOne(data)
	if err != nil {
		return order, nil, err
	}
	spec, _, err := document.Cut(root, "spec")
	if err != nil {
		return order, nil, err
	}
	if err := root.Decode(&order); err != nil || order.Kind != "ClusterOrder" {
		return order, nil, errors.Join(errors.New("this is not a ClusterOrder: it needs kind: ClusterOrder, metadata and spec"), err)
	}
	if spec == nil {
		return order, nil, errors.New("spec: is required")
	}
	order.Spec, notes, err = readSpec(spec)
	return order, notes, err
}

// readSpec is strict, since a misspelt key would quietly give the template's sizes.
func readSpec(node *yaml.Node) (Spec, []string, error) {
	// Decode matches keys in lower case.
	var spec struct {
		TemplateID   string `json:"templateid"`
		Parameters   string `json:"templateparameters"`
		NodeRequests []struct {
			ResourceClass string `json:"resourceclass"`
			NumberOfNodes *int   `json:"numberofnodes"`
		} `json:"noderequests"`
	}
	if _, err := document.Decode(node, &spec); err != nil {
		spelling := strings.NewReplacer("templateid", "templateID", "templateparameters", "templateParameters",
			"noderequests", "nodeRequests", "resourceclass", "resourceClass", "numberofnodes", "numberOfNodes")
		return Spec{}, nil, errors.New(spelling.Replace(err.Error()))
	}
	if spec.TemplateID == "" {
		return Spec{}, nil, errors.New("spec.templateID: is required")
	}
	result := Spec{TemplateID: spec.TemplateID}
	for i, request := range spec.NodeRequests {
		if request.ResourceClass == "" || request.NumberOfNodes == nil || *request.NumberOfNodes < 0 {
			return Spec{}, nil, fmt.Errorf("spec.nodeRequests[%d]: needs a resourceClass, and a numberOfNodes of 0 or more", i)
		}
		result.NodeRequests = append(result.NodeRequests, Request(request))
	}
	if strings.Trim(spec.Parameters, "{} \n") != "" {
		return result, []string{"spec.templateParameters: a cluster has no parameters"}, nil
	}
	return result, nil, nil
}

// Sizes gives each request to the one node set of its class.
func (s Spec) Sizes(sets client.NodeSets) (client.NodeSets, error) {
	byClass := namesByClass(sets)
	sizes := client.NodeSets{}
	for i, request := range s.NodeRequests {
		switch names := byClass[request.ResourceClass]; {
		case len(names) == 0:
			return nil, fmt.Errorf("spec.nodeRequests[%d]: template %s has no node set of the host class %s", i, s.TemplateID, request.ResourceClass)
		case len(names) > 1:
			return nil, fmt.Errorf("spec.nodeRequests[%d]: %w", i, ambiguous(request.ResourceClass, names))
		case sizes[names[0]].Size != nil:
			return nil, fmt.Errorf("spec.nodeRequests[%d]: the host class %s comes twice, but only node set %s is of it", i, request.ResourceClass, names[0])
		default:
			sizes[names[0]] = client.NodeSet{Size: request.NumberOfNodes}
		}
	}
	return sizes, nil
}

// Export returns a cluster as an order, with a request for each node set in the order of their names. The notes say
// what was lost, or what Kubernetes will not accept.
func Export(cluster client.Cluster) (order Order, notes []string, err error) {
	order = Order{APIVersion: APIVersion, Kind: "ClusterOrder", Metadata: Metadata{cluster.Name}, Spec: Spec{TemplateID: cluster.Spec.Template}}
	if !templateID.MatchString(cluster.Spec.Template) {
		notes = append(notes, fmt.Sprintf("Kubernetes will refuse the templateID %s, which must match %s", cluster.Spec.Template, templateID))
	}
	if !objectName.MatchString(cluster.Name) {
		notes = append(notes, fmt.Sprintf("Kubernetes will refuse the name %s, which must match %s", cluster.Name, objectName))
	}
	switch cluster.Status.State {
	case client.ClusterStateReady:
		order.Status.Phase = "Ready"
	case client.ClusterStateDeleting:
		order.Status.Phase = "Deleting"
	default:
		order.Status.Phase = "Progressing"
	}
	byClass := namesByClass(cluster.Spec.NodeSets)
	for _, name := range slices.Sorted(maps.Keys(cluster.Spec.NodeSets)) {
		set, running := cluster.Spec.NodeSets[name], cluster.Status.NodeSets[name].Size
		switch {
		case set.HostClass == "":
			return order, nil, fmt.Errorf("node set %s is of the instance type %s, and a ClusterOrder has only host classes", name, set.InstanceType)
		case len(byClass[set.HostClass]) > 1:
			return order, nil, ambiguous(set.HostClass, byClass[set.HostClass])
		case set.Spread != "":
			notes = append(notes, fmt.Sprintf("node set %s is spread by %s, which a ClusterOrder cannot say", name, set.Spread))
		}
		if running == nil {
			running = new(0)
		}
		order.Spec.NodeRequests = append(order.Spec.NodeRequests, Request{set.HostClass, set.Size})
		order.Status.NodeRequests = append(order.Status.NodeRequests, Request{set.HostClass, running})
	}
	return order, notes, nil
}

func namesByClass(sets client.NodeSets) map[string][]string {
	names := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(sets)) {
		names[sets[name].HostClass] = append(names[sets[name].HostClass], name)
	}
	return names
}

func ambiguous(class string, names []string) error {
	return fmt.Errorf("node sets %s are of the same host class, %s; a ClusterOrder has no names for sets, so its sizes would be ambiguous",
		strings.Join(names, " and "), class)
}
