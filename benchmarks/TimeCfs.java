import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import weka.attributeSelection.BestFirst;
import weka.attributeSelection.CfsSubsetEval;
import weka.core.Instances;
import weka.core.converters.ConverterUtils.DataSource;

/**
 * Prints the CPU seconds that WEKA's CFS takes on a CSV file, then the columns that it selects.
 * Only this thread is timed, so start-up, reading, JIT compilation and garbage collection are free.
 */
public class TimeCfs {
    public static void main(String[] arguments) throws Exception {
        Instances data = DataSource.read(arguments[0]);
        data.setClassIndex(data.numAttributes() - 1);
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        long start = clock.getCurrentThreadCpuTime();
        CfsSubsetEval evaluator = new CfsSubsetEval();
        evaluator.buildEvaluator(data);
        int[] columns = evaluator.postProcess(new BestFirst().search(evaluator, data));
        System.out.println((clock.getCurrentThreadCpuTime() - start) / 1e9);
        for (int column : columns) {
            System.out.println(column);
        }
    }
}
