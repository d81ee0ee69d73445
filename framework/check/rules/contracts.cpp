// contract-violation.

#include <fmt/core.h>

#include "check/rules/hazard.hpp"

namespace pixvet {

void find_contract_hazards(ObligationBuilder& obligations) {
    Builder& build = obligations.build;
    for (const Contract& contract : obligations.summary.contracts) {
        const std::string advice = "change the launch, or else the contract";
        obligations.hazards.push_back(
            {.rule = Rule::contract_violation,
             .site = {.where = contract.where, .reach = build.boolean(true)},
             .questions = {{build.negation(contract.holds)}},
             .describe =
                 [&contract, advice](const Evidence&) {
                     return Finding{fmt::format("the launch breaks the contract '{}'", contract.text),
                                    advice};
                 },
             .claim = fmt::format("the launch meets the contract '{}'", contract.text),
             .advice = "change the contract"});
    }
}

}  // namespace pixvet
