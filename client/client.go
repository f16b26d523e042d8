// Package client calls the sledsched API.
//
// [Client] has one method for each operation of openapi.yaml. Its params may be nil, and a field that holds its zero
// value is not sent. Each List method has an All method that iterates over every page.
//
// An error from the server is a [*ProblemError], and a refusal to place an instance is also a [*RefusalError]. A call
// that gets no whole reply returns a [*ConnectionError].
//
// Methods send their request once. [Client.Launch], [Client.Start] and [Retry] try again in a way that has its effect
// once. When the server answers 202, a method waits for the saga and returns its outcome, unless its params ask for
// [RespondAsync].
package client

//go:generate oapi-codegen -config codegen/config.yaml ../openapi.yaml

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
)

// Client is a connection to one scheduler. It is safe for concurrent use.
type Client struct {
	base, token, project string
	http                 *http.Client
}

// Option configures a [Client].
type Option func(*Client)

// WithToken authenticates every request with a token's secret.
func WithToken(secret string) Option { return func(c *Client) { c.token = secret } }

// WithProject names the project for every call whose params have a Project and leave it empty.
func WithProject(name string) Option { return func(c *Client) { c.project = name } }

// WithHTTPClient sends requests through h, which is where a private CA goes. Bound calls by their contexts and not by
// h.Timeout, which would also cut short event streams and waits for room.
func WithHTTPClient(h *http.Client) Option { return func(c *Client) { c.http = h } }

// New returns a client for the scheduler at a URL such as "https://sched.example:8443", which may end in a path prefix.
func New(baseURL string, options ...Option) (*Client, error) {
	u, err := url.Parse(baseURL)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil || strings.ContainsAny(baseURL, "?#") {
		// The text is not repeated, since it may hold a password.
		return nil, errors.New("the scheduler's URL must have the form http://HOST:PORT or https://HOST:PORT")
	}
	c := &Client{base: strings.TrimRight(u.String(), "/"), http: http.DefaultClient}
	for _, option := range options {
		option(c)
	}
	if strings.ContainsFunc(c.token, func(r rune) bool { return r < ' ' || r == 0x7f }) {
		return nil, errors.New("the token holds a line break or another control character")
	}
	// Following a redirect would turn a POST into a GET, and report its success.
	direct := *c.http
	direct.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	c.http = &direct
	return c, nil
}

// CallOption adjusts one call.
type CallOption func(*request)

// ReadETag stores the ETag of the reply, for the IfMatch of a later change.
func ReadETag(etag *string) CallOption { return func(r *request) { r.etag = etag } }

// WatchSaga reports each reading of a saga that the call waits for.
func WatchSaga(report func(*Saga)) CallOption { return func(r *request) { r.watch = report } }
