#include "catchup/fit/learner.h"

#include <math.h>

#include "catchup/nn/odds.h"

VECTOR_KERNEL float head_output(const Pass *pass, const Layer *heads, int head, const Floats *row) {
    const Floats *weights = (Floats *)(pass->parameters + heads->weights + head * heads->inputs);
    Floats products = {0};
    for (int i = 0; i < heads->inputs / FLOATS; i++)
        products += row[i] * weights[i];
#if defined(__AVX512F__)
    return pass->parameters[heads->bias + head] + _mm512_reduce_add_ps(products);
#else
    float total = pass->parameters[heads->bias + head];
    for (int i = 0; i < FLOATS; i++)
        total += products[i];
    return total;
#endif
}

/* Backpropagates `grads`, which has PASS_NODES for each head, into `row_grads` and the gradient. */
static void heads_backwards(Pass *pass, const Layer *heads, const float *grads, Matrix rows,
                            int length, Matrix row_grads) {
    for (int head = 0; head < heads->outputs; head++, grads += PASS_NODES) {
        float of_bias = 0;
        for (int row = 0; row < length; row++)
            of_bias += grads[row];
        pass->gradient[heads->bias + head] += of_bias;
        for (int i = 0, at = heads->weights + head * heads->inputs; i < heads->inputs / FLOATS;
             i++) {
            Floats weights = ((Floats *)(pass->parameters + at))[i], total = {0};
            for (int row = 0; row < length; row++) {
                Floats *to = &row_of(row_grads, row)[i];
                total += grads[row] * row_of(rows, row)[i];
                *to = grads[row] * weights + (head ? *to : (Floats){0});
            }
            ((Floats *)(pass->gradient + at))[i] += total;
        }
    }
}

static float kl_term(float share, float chance) {
    return share > 0 ? share * logf(share / fmaxf(chance, 1e-30f)) : 0;
}

static float cross_entropy(float logit, float target) {
    return fmaxf(logit, 0) - logit * target + log1pf(expf(-fabsf(logit)));
}

/* Each loss function overwrites its outputs with their gradients, and adds to `losses` if given. */

static void policy_loss_and_grads(float *logits, const float *shares, int cells, float *end_turn,
                                  const SampleTargets *label, float weight, Losses *losses) {
    float highest = label->placed ? *end_turn : logits[0];
    for (int i = 0; i < cells; i++)
        highest = logits[i] > highest ? logits[i] : highest;
    for (int i = 0; i < cells; i++)
        logits[i] = fast_exp(logits[i] - highest);
    float total = *end_turn = label->placed ? fast_exp(*end_turn - highest) : 0;
    for (int i = 0; i < cells; i++)
        total += logits[i];
    for (int i = 0; losses && i <= cells; i++)
        losses->policy +=
            label->policy_weight * (i < cells ? kl_term(shares[i], logits[i] / total)
                                              : kl_term(label->end_turn, *end_turn / total));
    weight *= label->policy_weight;
    for (int i = 0; i < cells; i++)
        logits[i] = weight * (logits[i] / total - shares[i]);
    *end_turn = weight * (*end_turn / total - label->end_turn);
}

static void value_losses_and_grads(float outputs[][PASS_NODES], int sample,
                                   const SampleTargets *label, Losses weights, Losses *losses) {
    float *value = &outputs[VALUE_LOGIT][sample], *error = &outputs[ERROR_LOGIT][sample];
    float chance = sigmoid(*value), missed = chance - label->value;
    float margin = outputs[FINAL_MARGIN][sample] - label->final_margin;
    float capped = fminf(fmaxf(margin, -1), 1);
    if (losses) {
        losses->value +=
            kl_term(label->value, chance) + kl_term(1 - label->value, sigmoid(-*value));
        losses->final_margin += capped * (margin - capped / 2);
        losses->error += cross_entropy(*error, fabsf(missed));
    }
    *value = (float)weights.value * missed;
    outputs[FINAL_MARGIN][sample] = (float)weights.final_margin * capped;
    *error = (float)weights.error * (sigmoid(*error) - fabsf(missed));
}

static void ownership_loss_and_grads(Learner *learner, int nodes, float weight, Losses *losses) {
    for (int side = 0; side < 2; side++) {
        float *logits = learner->logits[ENDS_IN_MINE + side];
        for (int node = 0; losses && node < nodes; node++)
            losses->ends_largest +=
                cross_entropy(logits[node], learner->ends_largest[2 * node + side]);
        for (int node = 0; node < nodes; node++)
            logits[node] =
                weight * (sigmoid(logits[node]) - learner->ends_largest[2 * node + side]);
    }
}

static void run_pass(Learner *learner, Losses weights, Losses *losses) {
    Pass *pass = &learner->pass;
    const Batch *batch = pass->batch;
    const Layout *layout = &pass->layout;
    pass_forward(pass);
    Matrix rows = node_matrix(pass, pass->stages[layout->shape.rounds].rows);
    Matrix contexts = summary_matrix(pass, pass->stages[layout->shape.rounds + 1].summary);
    int nodes = batch->first_node[NODE_KINDS * batch->length];
    for (int node = 0; node < nodes; node++)
        for (int head = 0; head < NODE_HEADS; head++)
            learner->logits[head][node] =
                head_output(pass, &layout->node_heads, head, row_of(rows, node));
    for (int node = batch->first_node[batch->length]; node < nodes; node++)
        learner->logits[MOVE_LOGIT][node] = 0;
    float overall[CONTEXT_HEADS][PASS_NODES];
    for (int i = 0; i < batch->length; i++) {
        for (int head = 0; head < CONTEXT_HEADS; head++)
            overall[head][i] = head_output(pass, &layout->context_heads, head, row_of(contexts, i));
        int first = batch->first_node[i];
        policy_loss_and_grads(&learner->logits[MOVE_LOGIT][first], &batch->policy[first],
                              batch->first_node[i + 1] - first, &overall[END_TURN_LOGIT][i],
                              &batch->labels[i], (float)weights.policy, losses);
        value_losses_and_grads(overall, i, &batch->labels[i], weights, losses);
    }
    ownership_loss_and_grads(learner, nodes, (float)weights.ends_largest, losses);
    if (losses)
        return;
    heads_backwards(pass, &layout->node_heads, (float *)learner->logits, rows, nodes,
                    node_matrix(pass, pass->row_grads));
    heads_backwards(pass, &layout->context_heads, (float *)overall, contexts, batch->length,
                    summary_matrix(pass, pass->summary_grads));
    pass_backward(pass);
}

static void run_passes(Learner *learner, FitInput fit_input, Losses weights, Losses *losses,
                       float *input_products) {
    Batch batch = {0,
                   learner->overall,
                   learner->labels,
                   learner->first_node,
                   learner->features,
                   learner->ring_shape,
                   learner->policy,
                   learner->ends_largest,
                   learner->first_link,
                   learner->links};
    learner->pass.layout = layout_of(fit_input.shape);
    learner->pass.parameters = fit_input.parameters;
    learner->pass.batch = &batch;
    pass_transpose_weights(&learner->pass);
    for (int done = 0; done < fit_input.length; done += PASS_SAMPLES) {
        int length =
            fit_input.length - done < PASS_SAMPLES ? fit_input.length - done : PASS_SAMPLES;
        batch_write(&batch, fit_input.atlases, fit_input.samples + done, length, learner->graphs);
        run_pass(learner, weights, losses);
        if (input_products)
            pass_add_input_products(&learner->pass, input_products);
    }
    learner->pass.batch = NULL;
}

Losses learner_measure(Learner *learner, FitInput fit_input, float *input_products) {
    Losses losses = {0};
    run_passes(learner, fit_input, losses, &losses, input_products);
    return losses;
}

void learner_add_gradient(Learner *learner, FitInput fit_input, Losses weights, float *gradient) {
    learner->pass.gradient = gradient;
    run_passes(learner, fit_input, weights, NULL, NULL);
}
