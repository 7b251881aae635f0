package qtesla.jca;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.ProviderException;

/** The Rust library. Java refers to its objects by number, and receives its errors as RuntimeExceptions. */
final class Native {
    static final int PUBLIC_KEY_SIZE = 0;
    static final int PRIVATE_KEY_SIZE = 1;
    static final int SIGNATURE_SIZE = 2;

    /** Why loading failed, or null. It is stored, because throwing it here would reach the caller as an Error. */
    private static final Throwable FAILURE = tryToLoad();

    private Native() {
    }

    /** Throws if the library is not loaded. Each entry point must call this before any native method. */
    static void requireLibrary() {
        if (FAILURE != null) {
            throw new ProviderException("the native library cannot be loaded: " + FAILURE.getMessage(), FAILURE);
        }
    }

    private static Throwable tryToLoad() {
        try {
            load();
            return null;
        } catch (RuntimeException | UnsatisfiedLinkError e) {
            return e;
        }
    }

    private static void load() {
        String name = System.mapLibraryName("qtesla_jni");
        String resource = System.getProperty("os.arch") + "/" + name;
        try (InputStream library = Native.class.getResourceAsStream(resource)) {
            if (library == null) {
                throw new ProviderException("the jar has no " + resource + "; build the jar on this platform");
            }
            // The new folder is private, so no other user can replace the file before it is loaded.
            Path folder = Files.createTempDirectory("qtesla");
            Path file = folder.resolve(name);
            try {
                Files.copy(library, file);
                System.load(file.toAbsolutePath().toString());
            } finally {
                // Windows cannot delete a library that is loaded.
                if (!file.toFile().delete() || !folder.toFile().delete()) {
                    folder.toFile().deleteOnExit();
                    file.toFile().deleteOnExit();
                }
            }
        } catch (IOException e) {
            throw new ProviderException("unpacking it into java.io.tmpdir failed", e);
        }
    }

    static native void setThreads(int threads);

    static native int threads();

    static native int size(String set, int which);

    static native long generate(String set, byte[] seed);

    static native long decodePrivate(byte[] der);

    static native long decodePublic(byte[] der);

    static native long publicKeyOf(long key);

    static native String algorithm(long key);

    static native byte[] encode(long key);

    static native long newMessage(long key);

    static native void update(long message, byte[] bytes, int offset, int length);

    /** Signs the message, and resets it to empty. */
    static native byte[] sign(long key, long message);

    /** Verifies the message, and resets it to empty. */
    static native boolean verify(long key, long message, byte[] signature);

    static native void release(long handle);

    static native int liveObjects();
}
