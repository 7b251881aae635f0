package qtesla.jca;

import java.security.spec.AlgorithmParameterSpec;

/** The two final parameter sets of qTESLA, with the sizes of their packed forms. */
public enum QTeslaParameters implements AlgorithmParameterSpec {
    /** qTESLA-p-I. */
    P1("qTESLA-P1", "qTESLA-p-I"),
    /** qTESLA-p-III. */
    P3("qTESLA-P3", "qTESLA-p-III");

    private final String algorithm;
    private final String set;

    QTeslaParameters(String algorithm, String set) {
        this.algorithm = algorithm;
        this.set = set;
    }

    /** Returns the name to give to {@code getInstance}. */
    public String algorithm() {
        return algorithm;
    }

    /** Returns the bytes in a packed public key, without its X.509 header. */
    public int publicKeySize() {
        return Native.size(set, Native.PUBLIC_KEY_SIZE);
    }

    /** Returns the bytes in a packed private key, without its PKCS#8 header. */
    public int privateKeySize() {
        return Native.size(set, Native.PRIVATE_KEY_SIZE);
    }

    /** Returns the bytes in a signature. */
    public int signatureSize() {
        return Native.size(set, Native.SIGNATURE_SIZE);
    }

    /** The set's name in the Rust library. */
    String set() {
        return set;
    }
}
