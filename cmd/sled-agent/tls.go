package main

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/sledsched/sledsched/internal/agent"
)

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
