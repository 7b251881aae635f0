package qtesla.jca;

import java.security.spec.AlgorithmParameterSpec;

/** The two final parameter sets of qTESLA, with the sizes of their keys and signatures. */
public enum QTeslaParameters implements AlgorithmParameterSpec {
    /** qTESLA-p-I. */
    P1("qTESLA-P1", "qTESLA-p-I", "1.3.6.1.4.1.22554.2.4.11"),
    /** qTESLA-p-III. */
    P3("qTESLA-P3", "qTESLA-p-III", "1.3.6.1.4.1.22554.2.4.12");

    private final String algorithm;
    private final String set;
    private final String identifier;

    QTeslaParameters(String algorithm, String set, String identifier) {
        this.algorithm = algorithm;
        this.set = set;
        this.identifier = identifier;
    }

    /** Returns the algorithm name to pass to {@code getInstance}. */
    public String algorithm() {
        return algorithm;
    }

    /** Returns the size of a public key in bytes, without its X.509 header. */
    public int publicKeySize() {
        return size(Native.PUBLIC_KEY_SIZE);
    }

    /** Returns the size of a private key in bytes, without its PKCS#8 header. */
    public int privateKeySize() {
        return size(Native.PRIVATE_KEY_SIZE);
    }

    /** Returns the size of a signature in bytes. */
    public int signatureSize() {
        return size(Native.SIGNATURE_SIZE);
    }

    private int size(int which) {
        Native.requireLibrary();
        return Native.size(set, which);
    }

    /** Bouncy Castle's object identifier, which is the same for keys and signatures. */
    String identifier() {
        return identifier;
    }

    /** The set's name in the Rust library. */
    String set() {
        return set;
    }
}
