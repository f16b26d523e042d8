// Package planner applies the placement rules to a snapshot of the fleet: it
// judges a sled, explains a refusal, and plans for many instances at once.
//
// It is pure: no SQL, no clock, and ties break the same way every time. It
// reserves nothing. The reservation statement states the same rules in SQL and
// has the last word, and a test holds the two to the same answers.
package planner
