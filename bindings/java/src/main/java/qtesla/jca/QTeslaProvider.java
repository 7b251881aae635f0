package qtesla.jca;

import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.ProviderException;
import java.util.List;
import java.util.function.Supplier;

/**
 * Provides KeyPairGenerator, Signature and KeyFactory for the algorithms {@code qTESLA-P3} and {@code qTESLA-P1}.
 * qTESLA is not a standard, and this code has not been audited.
 */
public final class QTeslaProvider extends Provider {
    /** The provider's name. */
    public static final String NAME = "qTESLA";

    private static final long serialVersionUID = 1L;

    /** Creates the provider. Register it with {@code Security.addProvider}. */
    public QTeslaProvider() {
        super(NAME, "0.1.0", "qTESLA-P1 and qTESLA-P3 signatures");
        for (QTeslaParameters set : QTeslaParameters.values()) {
            offer("KeyPairGenerator", set, QTeslaKeyPairGenerator.class, () -> new QTeslaKeyPairGenerator(set));
            offer("Signature", set, QTeslaSignature.class, () -> new QTeslaSignature(set));
            offer("KeyFactory", set, QTeslaKeyFactory.class, () -> new QTeslaKeyFactory(set));
        }
    }

    /**
     * Sets how many threads one key generation or signature may use, for the whole JVM. At most 64 are used.
     * Verification always uses one thread. This setting changes only the speed, not the results.
     */
    public static void setThreads(int threads) {
        if (threads < 1) {
            throw new IllegalArgumentException("the number of threads must be at least 1");
        }
        Native.requireLibrary();
        Native.setThreads(threads);
    }

    /** Returns the maximum number of threads that one operation uses. The default is 1. */
    public static int getThreads() {
        Native.requireLibrary();
        return Native.threads();
    }

    private <T> void offer(String type, QTeslaParameters set, Class<T> implementation, Supplier<T> constructor) {
        // Key stores and certificates ask for a service by its object identifier.
        List<String> aliases = List.of(set.identifier(), "OID." + set.identifier());
        putService(new Service(this, type, set.algorithm(), implementation.getName(), aliases, null) {
            @Override
            public Object newInstance(Object parameter) throws NoSuchAlgorithmException {
                try {
                    Native.requireLibrary();
                } catch (ProviderException e) {
                    // Only after this exception does the JDK try the next provider.
                    throw new NoSuchAlgorithmException(e.getMessage(), e);
                }
                return constructor.get();
            }
        });
    }
}
