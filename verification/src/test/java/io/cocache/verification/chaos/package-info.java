/** The simulation's workload and checker on real Redis processes on loopback, which are attacked meanwhile. */
package io.cocache.verification.chaos;
