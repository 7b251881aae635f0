package qtesla.jca;

import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidParameterException;
import java.security.KeyPair;
import java.security.KeyPairGeneratorSpi;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;

final class QTeslaKeyPairGenerator extends KeyPairGeneratorSpi {
    private final QTeslaParameters set;
    private SecureRandom random = new SecureRandom();

    QTeslaKeyPairGenerator(QTeslaParameters set) {
        this.set = set;
    }

    @Override
    public void initialize(int keySize, SecureRandom source) {
        throw new InvalidParameterException("qTESLA has no key size; choose the parameter set by the algorithm name");
    }

    @Override
    public void initialize(AlgorithmParameterSpec parameters, SecureRandom source)
            throws InvalidAlgorithmParameterException {
        if (parameters != set) {
            throw new InvalidAlgorithmParameterException(set.algorithm() + " accepts only QTeslaParameters." + set);
        }
        random = source == null ? new SecureRandom() : source;
    }

    @Override
    public KeyPair generateKeyPair() {
        byte[] seed = new byte[32];
        try {
            random.nextBytes(seed);
            QTeslaKey.Private key = new QTeslaKey.Private(new Handle(Native.generate(set.set(), seed)), set);
            return new KeyPair(key.publicKey, key);
        } finally {
            Arrays.fill(seed, (byte) 0);
        }
    }
}
