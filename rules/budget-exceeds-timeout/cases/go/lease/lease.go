package lease

var leaseSeconds = 7200

var archiveSeconds = 7200
