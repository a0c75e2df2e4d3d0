package webhook

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"syscall"
	"time"

	"code.dny.dev/ssrf"
)

const lookupTimeout = 2 * time.Second

// Guard keeps webhooks away from loopback, private, link-local and other special addresses.
type Guard struct {
	allowed []netip.Prefix
	public  *ssrf.Guardian
}

// RefusedError reports an address that the guard does not let webhooks reach.
type RefusedError struct {
	Address netip.Addr
}

func (e *RefusedError) Error() string {
	return fmt.Sprintf("%s is not a public address; to allow it, add its range to APPROVALD_WEBHOOK_ALLOW_CIDRS", e.Address)
}

// NewGuard makes a Guard that also allows these comma-separated ranges or single addresses.
func NewGuard(ranges string) (*Guard, error) {
	guard := &Guard{public: ssrf.New()}
	for _, text := range strings.Fields(strings.ReplaceAll(ranges, ",", " ")) {
		prefix, err := netip.ParsePrefix(text)
		if address, addressErr := netip.ParseAddr(text); addressErr == nil {
			prefix, err = address.Prefix(address.BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("APPROVALD_WEBHOOK_ALLOW_CIDRS: %q is not a range such as 10.0.0.0/8 or ::1/128", text)
		}
		if address := prefix.Masked().Addr(); address.Is4In6() { // Check judges these as IPv4.
			prefix = netip.PrefixFrom(address.Unmap(), prefix.Bits()-(128-32))
		}
		guard.allowed = append(guard.allowed, prefix)
	}
	return guard, nil
}

// Check judges one address.
func (g *Guard) Check(address netip.Addr) error {
	address = address.Unmap().WithZone("")
	allowed := slices.ContainsFunc(g.allowed, func(prefix netip.Prefix) bool { return prefix.Contains(address) })
	if !allowed && g.public.SafeAddr(address) != nil {
		return &RefusedError{address}
	}
	return nil
}

// CheckHost tells an admin at once about a host that no delivery could reach. A name that does not
// resolve yet passes: what protects is the check at each dial, since DNS can change.
func (g *Guard) CheckHost(ctx context.Context, host string) error {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	addresses, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	var refusal error
	for _, address := range addresses {
		refusal = g.Check(address)
		if refusal == nil {
			break
		}
	}
	return refusal
}

// control runs after resolution and before each connect.
func (g *Guard) control(_, address string, _ syscall.RawConn) error {
	target, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	return g.Check(target.Addr())
}
