package server

import (
	"crypto/tls"
	"fmt"
	"sync"
	"time"
)

// The files are read again this often, so that a renewed certificate needs no restart.
const certificateRefresh = 10 * time.Second

// tls returns nil for plain HTTP.
func (c Config) tls() (*tls.Config, error) {
	if c.TLSCert == "" {
		return nil, nil
	}
	first, err := tls.LoadX509KeyPair(c.TLSCert, c.TLSKey)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert and --tls-key: %w", err)
	}
	var mu sync.Mutex
	current, loaded := &first, time.Now()
	return &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		mu.Lock()
		defer mu.Unlock()
		if time.Since(loaded) > certificateRefresh {
			// In the middle of a renewal the two files may not match. The old pair serves until they do.
			if renewed, err := tls.LoadX509KeyPair(c.TLSCert, c.TLSKey); err == nil {
				current = &renewed
			}
			loaded = time.Now()
		}
		return current, nil
	}}, nil
}
