package main

import (
	"cmp"
	"crypto/tls"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"

	"github.com/sledsched/sledsched/internal/agent"
)

// endpoint works out how the scheduler will call an agent that listens at
// bound. The TLS configuration is nil for plain HTTP.
func (o *options) endpoint(bound *net.TCPAddr) (agent.Endpoint, *tls.Config, error) {
	secure := !bound.IP.IsLoopback() || o.tlsCert != "" || strings.HasPrefix(strings.ToLower(o.advertiseURL), "https:")
	advertised, err := o.advertised(bound, secure)
	if err != nil {
		return agent.Endpoint{}, nil, err
	}
	self := agent.Endpoint{URL: advertised.String()}
	if self.Secret, err = o.secret(); err != nil || !secure {
		return self, nil, err
	}
	certificate, err := o.certificate(advertised.Hostname())
	if err != nil {
		return agent.Endpoint{}, nil, err
	}
	self.Certificate = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]}))
	return self, &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}, nil
}

func (o *options) advertised(bound *net.TCPAddr, secure bool) (*url.URL, error) {
	if o.advertiseURL != "" {
		u, err := url.Parse(o.advertiseURL)
		if err == nil && secure && u.Scheme != "https" {
			err = errors.New("--advertise-url must use https, because the agent serves TLS")
		}
		return u, err
	}
	name, _, _ := net.SplitHostPort(o.listen)
	u := &url.URL{Scheme: "http", Host: net.JoinHostPort(cmp.Or(name, bound.IP.String()), strconv.Itoa(bound.Port))}
	if secure {
		u.Scheme = "https"
	}
	if err := agent.CheckURL(u.String()); err != nil {
		return nil, fmt.Errorf("the scheduler cannot call --listen %s, so give --advertise-url https://HOST:%d: %w", o.listen, bound.Port, err)
	}
	return u, nil
}
