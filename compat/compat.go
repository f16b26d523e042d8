// Package compat holds what earlier releases stored and promised, and the tests
// that hold every later release to it. CONTRIBUTING.md says how to add a release.
package compat
