package main

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/sledsched/sledsched/internal/agent"
)

const minSecret = 32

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

// keep returns the line in a file of the state directory, which starts as initial.
func (o *options) keep(name, initial string) (string, error) {
	content, err := agent.KeepStateFile(filepath.Join(o.stateDir, name), func() ([]byte, error) { return []byte(initial + "\n"), nil })
	return strings.TrimSpace(string(content)), err
}

func (o *options) secret() (string, error) {
	secret, err := o.keep("secret", rand.Text()+rand.Text())
	if err == nil && len(secret) < minSecret {
		err = fmt.Errorf("%s holds fewer than %d characters; delete it to have a new secret made", filepath.Join(o.stateDir, "secret"), minSecret)
	}
	return secret, err
}

// checkDriver keeps one driver from the records of the other: sim would report
// real guests stopped while they run.
func (o *options) checkDriver() error {
	driver, err := o.keep("driver", o.driver)
	if err == nil && driver != o.driver {
		err = fmt.Errorf("the state directory %s belongs to --driver %s", o.stateDir, driver)
	}
	return err
}

// checkName refuses to rename a sled that has VMMs: the scheduler would know
// none of them under the new name, and have them all stopped.
func (o *options) checkName(vmms int) error {
	name, err := o.keep("name", o.name)
	if err != nil || name == o.name {
		return err
	}
	if vmms > 0 {
		return fmt.Errorf("the state directory %s holds the VMMs of another sled; give --name %s", o.stateDir, name)
	}
	return agent.WriteStateFile(filepath.Join(o.stateDir, "name"), []byte(o.name+"\n"))
}

func (o *options) certificate(hostname string) (tls.Certificate, error) {
	if o.tlsCert != "" {
		certificate, err := tls.LoadX509KeyPair(o.tlsCert, o.tlsKey)
		if err != nil {
			return tls.Certificate{}, fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		return certificate, nil
	}
	path := filepath.Join(o.stateDir, "tls.pem")
	pair, err := agent.KeepStateFile(path, func() ([]byte, error) { return selfSign(hostname) })
	if err != nil {
		return tls.Certificate{}, err
	}
	certificate, err := tls.X509KeyPair(pair, pair)
	if err != nil {
		return tls.Certificate{}, fmt.Errorf("%s: %w; delete it to have a new certificate made", path, err)
	}
	return certificate, nil
}

// selfSign returns a certificate and its key in PEM. The scheduler pins it, so
// its name and dates matter only to other tools.
func selfSign(hostname string) ([]byte, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: "sled-agent"},
		NotBefore:   time.Now().Add(-time.Hour),
		NotAfter:    time.Now().AddDate(20, 0, 0),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	if ip := net.ParseIP(hostname); ip != nil {
		template.IPAddresses = []net.IP{ip}
	} else {
		template.DNSNames = []string{hostname}
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	private, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return nil, err
	}
	pair := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})
	return append(pair, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})...), nil
}

// schedulerCAs returns nil for the system's roots.
func (o *options) schedulerCAs() (*x509.CertPool, error) {
	if o.schedulerCA == "" {
		return nil, nil
	}
	text, err := os.ReadFile(o.schedulerCA)
	if err != nil {
		return nil, fmt.Errorf("--scheduler-ca: %w", err)
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(text) {
		return nil, fmt.Errorf("--scheduler-ca: %s holds no PEM certificate", o.schedulerCA)
	}
	return pool, nil
}
