// Package packing ranks accelerator sleds by how little a placement would spoil
// them for the requests that are likely to follow.
//
// The idea is from Weng et al., "Beware of Fragmentation: Scheduling GPU-Sharing
// Workloads with Fragmentation Gradient Descent", USENIX ATC 2023: free
// accelerator capacity is worth only as much as the workload can use.
//
// The packer counts the shapes of recent requests and forgets old ones
// gradually. A request that no sled has room for counts once for each device
// that it wants, so large holes are guarded more closely once they run out.
// To one shape, a sled is worth the sum of
//
//   - the free capacity of the devices that it could be placed on now, and
//   - the capacity that copies of it could fill, given the sled's threads and RAM.
//
// A sled's worth is the average over the commonest shapes, by frequency, plus a
// fixed amount for each whole device in case the workload changes. The best
// placement is the one that loses the least worth. Ties go to the fullest sled,
// so with nothing learnt the ranking is best fit.
//
// Sleds with the same free capacity are scored once, and a score is kept until
// the sled changes or the workload has drifted. The package has no clock and no
// randomness: the same calls give the same answers.
package packing
