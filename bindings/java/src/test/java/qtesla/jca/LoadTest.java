package qtesla.jca;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static qtesla.jca.Fixtures.MESSAGE;
import static qtesla.jca.Fixtures.generate;
import static qtesla.jca.Fixtures.sign;
import static qtesla.jca.Fixtures.signature;
import static qtesla.jca.Fixtures.verify;
import static qtesla.jca.QTeslaParameters.P3;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class LoadTest {
    private static final int THREADS = 8;

    private static long residentKibibytes() throws Exception {
        String status = Files.readString(Path.of("/proc/self/status"));
        return Long.parseLong(status.replaceAll("(?s).*VmRSS:\\s*(\\d+).*", "$1"));
    }

    /** Each signature has a Signature object of its own, which nobody closes. */
    private static void signAndVerify(ExecutorService pool, KeyPair pair, int count) throws Exception {
        AtomicInteger next = new AtomicInteger();
        Callable<Void> worker = () -> {
            for (int i = next.getAndIncrement(); i < count; i = next.getAndIncrement()) {
                byte[] message = ByteBuffer.allocate(4).putInt(i).array();
                byte[] signed = sign(signature(P3), pair.getPrivate(), message);
                assertTrue(verify(signature(P3), pair.getPublic(), message, signed));
                assertFalse(i % 100 == 0 && verify(signature(P3), pair.getPublic(), MESSAGE, signed));
            }
            return null;
        };
        for (Future<Void> done : pool.invokeAll(Collections.nCopies(THREADS, worker))) {
            done.get();
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void eightThreadsShareOneKeyAndMemoryStaysFlatOverAHundredThousandSignatures() throws Exception {
        KeyPair pair = generate(P3);
        ExecutorService pool = Executors.newFixedThreadPool(THREADS);
        signAndVerify(pool, pair, 25_000);
        long warm = residentKibibytes();
        signAndVerify(pool, pair, 75_000);
        long end = residentKibibytes();
        pool.shutdown();
        System.out.printf("resident after 25,000 signatures: %d KiB; after 100,000: %d KiB%n", warm, end);
        // Leaking just the two message objects of each signature would add 45 MiB.
        assertTrue(end - warm < 20 << 10, "grew by " + (end - warm) + " KiB");
    }

    @Test
    void nativeObjectsAreFreedWithoutTheCallersHelp() throws Exception {
        int before = Native.liveObjects();
        for (int i = 0; i < 200; i++) {
            sign(signature(P3), generate(P3).getPrivate(), MESSAGE);
        }
        for (int tries = 0; tries < 200 && Native.liveObjects() > before; tries++) {
            System.gc();
            Thread.sleep(50);
        }
        assertTrue(Native.liveObjects() <= before);
    }
}
