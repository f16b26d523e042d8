package client

import (
	"cmp"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"
)

const maxProblem = 8 << 20

// ProblemError is the server's reason for not doing something. Branch on Code, or on Retryable for a code that you do
// not know. Code is empty if the reply came from something else, such as a proxy.
type ProblemError struct {
	Cause
	// RequestID finds the request in the server's log.
	RequestID string `json:"request_id,omitempty"`
	// RetryAfter is how long the server asks you to wait before trying again.
	RetryAfter time.Duration `json:"-"`
}

func (e *ProblemError) Error() string {
	if e.Code == "" {
		return e.Detail
	}
	return fmt.Sprintf("%s (%s)", e.Detail, e.Code)
}

// RefusalError says that no sled can take an instance now, or that a quota forbids it. Nothing was reserved.
// Explanation says why and, for a batch, Batch says which instance did not fit.
type RefusalError struct{ *ProblemError }

// Unwrap returns the problem.
func (e *RefusalError) Unwrap() error { return e.ProblemError }

// ConnectionError says that no whole reply came. The request may have had its effect.
type ConnectionError struct {
	URL string // the scheduler's
	Err error
}

func (e *ConnectionError) Error() string { return fmt.Sprintf("no reply from %s: %v", e.URL, e.Err) }

// Unwrap returns the network's error.
func (e *ConnectionError) Unwrap() error { return e.Err }

// Err returns a cause that came inside a reply, such as a preview's refusal, as the error that a call would return.
// It is nil for a nil cause.
func (c *Cause) Err() error {
	if c == nil {
		return nil
	}
	return classify(&ProblemError{Cause: *c})
}

// CodeOf returns the code of the [*ProblemError] in err, or "" if there is none.
func CodeOf(err error) ErrorCode {
	if problem, ok := errors.AsType[*ProblemError](err); ok {
		return problem.Code
	}
	return ""
}

// IsRetryable reports whether the call that returned err may succeed later. Repeat a POST only under its first
// idempotency key, as [Retry] does.
func IsRetryable(err error) bool {
	if problem, ok := errors.AsType[*ProblemError](err); ok {
		return problem.Retryable
	}
	_, lost := errors.AsType[*ConnectionError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return lost && !untrusted && !errors.Is(err, http.ErrSchemeMismatch)
}

func classify(problem *ProblemError) error {
	switch problem.Code {
	case ErrorCodeNoMatchingHardware, ErrorCodeQuotaExceeded, ErrorCodeAffinityUnsatisfiable, ErrorCodeInsufficientCapacity:
	default:
		if problem.Explanation == nil {
			return problem
		}
	}
	return &RefusalError{problem}
}

func problemOf(reply *http.Response) error {
	problem := &ProblemError{}
	if err := json.NewDecoder(io.LimitReader(reply.Body, maxProblem)).Decode(problem); err != nil || problem.Code == "" {
		status := reply.StatusCode
		problem = &ProblemError{Cause: Cause{
			Status: status, Title: http.StatusText(status), Detail: "the server answered " + reply.Status,
			Retryable: status == http.StatusTooManyRequests || status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout,
		}}
		if location := reply.Header.Get("Location"); location != "" {
			problem.Detail += ", and points to " + location
		}
	}
	problem.RequestID = cmp.Or(problem.RequestID, reply.Header.Get("X-Request-Id"))
	after := reply.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(after, 10, 31); err == nil {
		problem.RetryAfter = time.Duration(seconds) * time.Second
	} else if when, err := http.ParseTime(after); err == nil {
		problem.RetryAfter = max(time.Until(when), 0)
	}
	return classify(problem)
}
