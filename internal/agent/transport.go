package agent

import (
	"bytes"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"syscall"
	"time"
)

const maxCertificate = 16 << 10

// CheckCertificate says why text is not one PEM certificate that can be pinned.
func CheckCertificate(text string) error {
	der, err := decodeCertificate(text)
	if err != nil {
		return err
	}
	if _, err := x509.ParseCertificate(der); err != nil {
		return fmt.Errorf("not a valid certificate: %w", err)
	}
	return nil
}

// Fingerprint identifies a PEM certificate. It is empty for no certificate.
func Fingerprint(text string) (string, error) {
	if text == "" {
		return "", nil
	}
	der, err := decodeCertificate(text)
	if err != nil {
		return "", err
	}
	return fingerprintOf(der), nil
}

func fingerprintOf(der []byte) string {
	sum := sha256.Sum256(der)
	return hex.EncodeToString(sum[:])
}

func decodeCertificate(text string) ([]byte, error) {
	if len(text) > maxCertificate {
		return nil, fmt.Errorf("the certificate is longer than %d bytes", maxCertificate)
	}
	block, rest := pem.Decode([]byte(text))
	if block == nil || block.Type != "CERTIFICATE" || len(bytes.TrimSpace(rest)) > 0 {
		return nil, errors.New("expected exactly one PEM block, of type CERTIFICATE")
	}
	return block.Bytes, nil
}

// NewHTTPClient returns an HTTP client for calling agents. It uses no proxy,
// follows no redirect, and dials only what [CheckAddr] allows. It trusts only
// the certificate with the given [Fingerprint], or else the system's roots.
func NewHTTPClient(fingerprint string) *http.Client {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if fingerprint != "" {
		// The pin takes the place of the chain, name and date checks.
		config.InsecureSkipVerify = true
		config.VerifyConnection = func(state tls.ConnectionState) error {
			if fingerprintOf(state.PeerCertificates[0].Raw) != fingerprint {
				return errors.New("the agent's certificate is not the one it registered")
			}
			return nil
		}
	}
	return &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			DialContext:            NewDialer().DialContext,
			TLSClientConfig:        config,
			TLSHandshakeTimeout:    10 * time.Second,
			MaxIdleConns:           1024,
			MaxIdleConnsPerHost:    64,
			IdleConnTimeout:        30 * time.Second,
			MaxResponseHeaderBytes: 16 << 10,
			DisableCompression:     true,
		},
	}
}

// NewDialer returns a dialer that connects only to what [CheckAddr] allows.
func NewDialer() *net.Dialer {
	return &net.Dialer{Timeout: 10 * time.Second, Control: checkDial}
}

// checkDial sees each address after name resolution and before it is connected.
func checkDial(_, address string, _ syscall.RawConn) error {
	addrPort, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	return CheckAddr(addrPort.Addr())
}
