package agent

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const maxURL = 2048

var (
	// Cloud metadata services that lie outside the link-local ranges.
	metadataAddrs = []netip.Addr{
		netip.MustParseAddr("100.100.100.200"), // Alibaba Cloud
		netip.MustParseAddr("168.63.129.16"),   // Azure
		netip.MustParseAddr("192.0.0.192"),     // Oracle Cloud
		netip.MustParseAddr("fd00:ec2::254"),   // AWS
		netip.MustParseAddr("fd00:ec2::23"),    // AWS pod identity
		netip.MustParseAddr("fd20:ce::254"),    // Google Cloud
	}
	thisNetwork = netip.MustParsePrefix("0.0.0.0/8")
	broadcast   = netip.MustParseAddr("255.255.255.255")

	// IPv6 ranges that carry an IPv4 address, and the byte at which it starts.
	ipv4Carriers = map[netip.Prefix]int{
		netip.MustParsePrefix("::/96"):           12, // IPv4-compatible
		netip.MustParsePrefix("::ffff:0:0:0/96"): 12, // IPv4-translated
		netip.MustParsePrefix("64:ff9b::/96"):    12, // NAT64
		netip.MustParsePrefix("64:ff9b:1::/96"):  12, // local NAT64
		netip.MustParsePrefix("2002::/16"):       2,  // 6to4
	}

	hostName = regexp.MustCompile(`^([a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?$`)
	// Some resolvers read a name that ends in a number as an address in octal,
	// hexadecimal or short form.
	endsInNumber = regexp.MustCompile(`(^|\.)([0-9]+|0x[0-9a-f]*)\.?$`)
)

// CheckURL says why raw cannot be an agent's URL, without touching the network.
// It must be https, or http on loopback, with no credentials, query or fragment.
// A literal address must pass [CheckAddr]; a name is checked when it is dialled.
func CheckURL(raw string) error {
	if len(raw) > maxURL {
		return fmt.Errorf("the URL is longer than %d bytes", maxURL)
	}
	u, err := url.Parse(raw)
	switch {
	case err != nil:
		// The parser's message would repeat any password in raw.
		return errors.New("not a valid URL; expected https://HOST:PORT")
	case u.Scheme != "https" && u.Scheme != "http", u.Hostname() == "":
		return errors.New("the URL must have the form https://HOST:PORT")
	case u.User != nil:
		return errors.New("the URL must not hold a user name or password")
	case strings.ContainsAny(raw, "?#"):
		return errors.New("the URL must not have a query or a fragment")
	}
	if u.Port() != "" {
		if port, err := strconv.ParseUint(u.Port(), 10, 16); err != nil || port == 0 {
			return errors.New("the port must be from 1 to 65535")
		}
	}
	if err := checkHost(strings.ToLower(u.Hostname())); err != nil {
		return err
	}
	if u.Scheme == "http" && !IsLoopback(u.Hostname()) {
		return errors.New("the URL must use https, unless its host is loopback")
	}
	return nil
}

func checkHost(host string) error {
	if addr, err := netip.ParseAddr(host); err == nil {
		return CheckAddr(addr)
	}
	if !hostName.MatchString(host) || endsInNumber.MatchString(host) {
		return fmt.Errorf("%q is neither a host name nor an IP address in standard form", host)
	}
	return nil
}

// IsLoopback reports whether host is "localhost" or a loopback address.
func IsLoopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && addr.Unmap().IsLoopback()
}

// CheckAddr refuses the addresses that no sled has, and that a caller might
// use to reach something else: link-local, multicast, broadcast, unspecified
// and cloud metadata addresses, also when wrapped in IPv6.
func CheckAddr(addr netip.Addr) error {
	if kind := forbiddenKind(addr); kind != "" {
		return fmt.Errorf("%s is %s address, which a sled cannot have", addr, kind)
	}
	return nil
}

func forbiddenKind(addr netip.Addr) string {
	if addr.Zone() != "" {
		return "a zoned"
	}
	addr = addr.Unmap()
	switch {
	case addr.IsLoopback():
		return ""
	case !addr.IsValid(), addr.IsUnspecified(), thisNetwork.Contains(addr):
		return "an unspecified"
	case addr.IsLinkLocalUnicast():
		return "a link-local"
	case addr.IsMulticast(), addr == broadcast:
		return "a multicast"
	case slices.Contains(metadataAddrs, addr):
		return "a cloud metadata"
	}
	for carrier, start := range ipv4Carriers {
		if carrier.Contains(addr) {
			return forbiddenKind(netip.AddrFrom4([4]byte(addr.AsSlice()[start:])))
		}
	}
	return ""
}
