// Package manifest reads files that describe a fleet, compares them with a scheduler, and makes the changes.
package manifest

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sledsched/sledsched/client"
	"github.com/sledsched/sledsched/internal/schedctl/document"
	"github.com/sledsched/sledsched/internal/strictjson"
)

var sections = []string{"sleds", "projects", "host_classes", "instance_types", "cluster_templates", "affinity_groups", "anti_affinity_groups"}

// Manifest is what should exist.
type Manifest struct {
	Sleds              []Item[client.SledSettings]
	Projects           []Item[client.ProjectSettings]
	HostClasses        []Item[client.HostClassSettings]
	InstanceTypes      []Item[client.InstanceTypeSettings]
	ClusterTemplates   []Item[client.ClusterTemplateSettings]
	AffinityGroups     []Item[client.GroupSettings]
	AntiAffinityGroups []Item[client.GroupSettings]
}

// Item is one object.
type Item[S any] struct {
	Source   string // such as "fleet.yaml: line 12", for errors
	Project  string // of a group; empty for the client's own
	Settings S
	Fields   []string // those that are given; an object that exists keeps its others
}

// Error is a mistake in a manifest, which was found before anything changed.
type Error struct {
	Source string
	Err    error
}

func (e *Error) Error() string { return e.Source + ": " + e.Err.Error() }

// Unwrap returns the mistake.
func (e *Error) Unwrap() error { return e.Err }

// Add reads a file of YAML or JSON into the manifest.
func (m *Manifest) Add(file string, data []byte) error {
	roots, err := document.Parse(data)
	for i := 0; err == nil && i < len(roots); i++ {
		err = m.addDocument(file, roots[i])
	}
	if err != nil {
		return &Error{file, err}
	}
	return nil
}

func (m *Manifest) addDocument(file string, root *yaml.Node) error {
	entries, err := document.Entries(root)
	for i := 0; err == nil && i < len(entries); i++ {
		switch entry := entries[i]; entry.Key {
		case "sleds":
			err = read(&m.Sleds, file, entry)
		case "projects":
			err = read(&m.Projects, file, entry)
		case "host_classes":
			err = read(&m.HostClasses, file, entry)
		case "instance_types":
			err = read(&m.InstanceTypes, file, entry)
		case "cluster_templates":
			err = read(&m.ClusterTemplates, file, entry)
		case "affinity_groups":
			err = read(&m.AffinityGroups, file, entry)
		case "anti_affinity_groups":
			err = read(&m.AntiAffinityGroups, file, entry)
		default:
			if !strings.HasPrefix(entry.Key, "x_") { // a place for YAML anchors
				err = &document.Error{Line: entry.Line, Field: strictjson.Excerpt(entry.Key), Message: fmt.Sprintf(
					"is not a section; did you mean %s? (there are %s)", strictjson.Nearest(entry.Key, sections), strings.Join(sections, ", "))}
			}
		}
	}
	return err
}

func read[S any](items *[]Item[S], file string, section document.Entry) error {
	for _, node := range document.Items(section.Value) {
		item := Item[S]{Source: fmt.Sprintf("%s: line %d", file, node.Line)}
		entries, err := document.Entries(node)
		if err != nil {
			return err
		}
		if item.Fields, err = document.Decode(node, &item.Settings); err != nil {
			return err
		}
		if at := slices.IndexFunc(entries, func(e document.Entry) bool { return e.Key == "project" }); at >= 0 {
			if err := entries[at].Value.Decode(&item.Project); err != nil {
				return &document.Error{Line: entries[at].Line, Field: "project", Message: "must be a project's name"}
			}
		}
		*items = append(*items, item)
	}
	return nil
}
